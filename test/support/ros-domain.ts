let used = 0;

/** A domain that no test running beside this one uses. Successive calls differ, so a dead robot's endpoints are not seen. */
export function nextDomainId(): number {
  const worker = Number(process.env.VITEST_POOL_ID ?? 0) % 3;
  return 1 + 33 * worker + ((process.pid + used++) % 33);
}
