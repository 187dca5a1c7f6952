// An S3-compatible bucket. Each machine finds its own endpoint and credentials, in the usual way of the AWS SDK.
import { GetObjectCommand, HeadObjectCommand, PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { InfrastructureError, InputError, messageOf } from '../../core/errors.js';
import type { SharedStore } from './shared-store.js';

const SETTINGS = 'Check AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, AWS_REGION and AWS_ENDPOINT_URL.';

const ABSENT_KEY = 'studies/never-written';

export async function openBucket(address: string): Promise<SharedStore> {
  const [, Bucket, prefix = ''] = /^s3:\/\/([a-z0-9.-]+)(?:\/+([^?@]*?))?\/*$/i.exec(address) ?? [];
  if (!Bucket)
    throw new InputError(
      `Write --store as s3://BUCKET/PREFIX, with no password or endpoint in it. ${SETTINGS}`,
    );
  const { AWS_ENDPOINT_URL, AWS_ENDPOINT_URL_S3, AWS_REGION, AWS_PROFILE } = process.env;
  // The SDK warns that its later versions will drop Node 20. Our users cannot act on that warning.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
  const client = new S3Client({
    ...(!AWS_REGION && !AWS_PROFILE && { region: 'us-east-1', followRegionRedirects: true }),
    // Servers other than Amazon's rarely have a host name for each bucket, or support Amazon's newer checksums.
    forcePathStyle: Boolean(AWS_ENDPOINT_URL || AWS_ENDPOINT_URL_S3),
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
    maxAttempts: 6,
    requestHandler: { connectionTimeout: 10_000, socketTimeout: 120_000 },
  });
  const placeOf = (key: string): { Bucket: string; Key: string } => ({
    Bucket,
    Key: prefix ? `${prefix}/${key}` : key,
  });
  const explain = (error: unknown): undefined => {
    const { name, $metadata } = error as { name?: string; $metadata?: { httpStatusCode?: number } };
    if (name === 'NoSuchKey' || name === 'NotFound') return undefined;
    const status = $metadata?.httpStatusCode ?? 0;
    if (name === 'CredentialsProviderError' || (status >= 300 && status < 500 && status !== 429))
      throw new InputError(
        `The store ${address} refused the request: ${name} (${messageOf(error)}). ${SETTINGS}`,
      );
    throw new InfrastructureError(
      `Cannot reach the store ${address}: ${messageOf(error) || name}. ${SETTINGS}`,
    );
  };
  // Amazon answers "denied" for a key that does not exist, unless the user may list the bucket.
  await client.send(new GetObjectCommand(placeOf(ABSENT_KEY))).then(
    ({ Body }) => Body?.transformToByteArray(),
    (error: Error) => {
      if (error.name !== 'AccessDenied') return explain(error);
      throw new InputError(
        `The store ${address} answers "access denied" for a file that does not exist, so we cannot tell which files it has. Give these credentials the permission s3:ListBucket on the bucket ${Bucket}, and s3:GetObject and s3:PutObject on its objects.`,
      );
    },
  );
  return {
    address,
    get: (key) =>
      client
        .send(new GetObjectCommand(placeOf(key)))
        .then(async ({ Body }) => Buffer.from((await Body?.transformToByteArray()) ?? []))
        .catch(explain),
    has: async (key) => (await client.send(new HeadObjectCommand(placeOf(key))).catch(explain)) !== undefined,
    put: async (key, Body) =>
      void (await client.send(new PutObjectCommand({ ...placeOf(key), Body })).catch(explain)),
  };
}
