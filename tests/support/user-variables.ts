/** No test may reach a hosted model or bucket, a real workspace or a user's prices through the developer's environment. */
export function clearUserVariables(): void {
  for (const name of Object.keys(process.env)) {
    if (/^(OPENAI|ANTHROPIC|AWS)_|^BREAKPOINT_(WORKSPACE|PRICES|STORE|QUEUE_PASSWORD)$/.test(name))
      delete process.env[name];
  }
}
