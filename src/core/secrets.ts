// Keys must reach no record and no message, whoever quotes them.

const SECRET_NAME = /KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL/i;
/** Local servers take any key, and "x" or "EMPTY" is found in much that is no secret. */
const SHORTEST = 8;

export const isSecretName = (name: string): boolean => SECRET_NAME.test(name);

/** The values of those of these variables that hold a secret. */
export function secretsIn(names: string[]): string[] {
  return names
    .filter(isSecretName)
    .map((name) => process.env[name]?.trim() ?? '')
    .filter((value) => value.length >= SHORTEST);
}

export function withoutSecrets(text: string, secrets: string[]): string {
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, '[key]'), text);
}
