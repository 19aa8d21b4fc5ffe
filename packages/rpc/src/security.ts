import { createPrivateKey, X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { type ChannelCredentials, credentials, ServerCredentials } from "@grpc/grpc-js";
import { isLoopback, type Settings, SettingsError } from "@robot-control/config";

/** The `grpc` settings, or any part of them. */
export type Security = Readonly<Partial<Settings["grpc"]>>;

const HOW_TO_MAKE_KEYS = "`robot_control keys` makes a certificate and a token.";
const HOW_TO_GET_CERTIFICATE = "Copy cert.pem from the machine that serves, where `robot_control keys` makes it.";

const portOf = (address: string): string | undefined => /:(\d+)$/.exec(address)?.[1];

export const isOnNetwork = (address: string): boolean => !isLoopback(address.replace(/:\d+$/, ""));

function readPem(setting: string, path: string, check: (pem: Buffer) => unknown, cure = HOW_TO_MAKE_KEYS): Buffer {
  try {
    const pem = readFileSync(path);
    check(pem);
    return pem;
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    const cause = syscall ? `cannot be read (${code})` : "is not the right kind of PEM file";
    throw new SettingsError(`grpc.${setting}: ${path} ${cause}. ${cure}`);
  }
}

const readCertificate = (path: string, cure?: string): Buffer =>
  readPem("tls_cert", path, (pem) => new X509Certificate(pem), cure);

/** Loopback is plain. Whatever another machine can reach needs a token, and TLS unless `plaintext` waives it. */
export function serverCredentials(
  listen: string,
  { token, tls_cert, tls_key, plaintext }: Security,
): ServerCredentials {
  if (!isOnNetwork(listen)) return ServerCredentials.createInsecure();
  const refusal = (needs: string): Error =>
    new SettingsError(`${listen} is open to the network, so it needs ${needs}. ${HOW_TO_MAKE_KEYS}`);
  if (!token) throw refusal("a token, in grpc.token");
  if (plaintext) return ServerCredentials.createInsecure();
  if (!tls_cert || !tls_key) throw refusal("grpc.tls_cert and grpc.tls_key");
  const [cert_chain, private_key] = [readCertificate(tls_cert), readPem("tls_key", tls_key, createPrivateKey)];
  if (!new X509Certificate(cert_chain).checkPrivateKey(createPrivateKey(private_key))) {
    throw new SettingsError(
      `grpc.tls_key is not the key of grpc.tls_cert. Take both from one run of \`robot_control keys\`.`,
    );
  }
  return ServerCredentials.createSsl(null, [{ cert_chain, private_key }]);
}

/** A service of this machine that also listens on the network speaks TLS to everybody. */
function expectsTls(address: string, security: Security): boolean {
  const listens = [security.camera_listen, security.vision_listen, security.pose_listen, security.motion_listen];
  return [address, ...listens].some((each) => each && isOnNetwork(each) && portOf(each) === portOf(address));
}

/** The token never crosses a network in the clear, unless `plaintext` says that it may. */
export function channelCredentials(addresses: readonly string[], security: Security): ChannelCredentials {
  const guarded = addresses.find((address) => expectsTls(address, security));
  if (!guarded || security.plaintext) return credentials.createInsecure();
  if (security.tls_cert) return credentials.createSsl(readCertificate(security.tls_cert, HOW_TO_GET_CERTIFICATE));
  throw new SettingsError(`${guarded} is on the network, so it needs grpc.tls_cert. ${HOW_TO_GET_CERTIFICATE}`);
}
