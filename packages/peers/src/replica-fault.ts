/** What gRPC says of a connection that failed, and the cure for it. */
const CURES: readonly [RegExp, string][] = [
  [
    /certificate|altnames/i,
    "Its certificate is not the one that this robot trusts. Copy the box's cert.pem to grpc.tls_cert, and check grpc.tls_name.",
  ],
  [
    /^Failed to connect|SSL routines/,
    "It seems that only one side speaks TLS. Set grpc.plaintext on both or on neither. A loopback address is called without TLS, so name a replica that listens on the network by its network address.",
  ],
  [/ECONNREFUSED/, "Nothing listens there. Start vision on the box, and check the port."],
];

/** Why the replicas cannot be used, from the message of a call that failed. */
export function replicaFault(addresses: readonly string[], message: string): string {
  const cause = message.replace(/^.*Last error: |Resolution note: .*$/gs, "").trim();
  const cure = CURES.find(([pattern]) => pattern.test(cause))?.[1];
  return `The remote vision at ${addresses.join(", ")} cannot be used: ${cure ? `${cure} (${cause})` : cause}`;
}
