/** One value, as one source gave it. */
export interface Entry {
  /** Such as `motion.speed_m_s`. */
  name: string;
  /** Text is read as the setting's type requires. */
  value: unknown;
  /** Where it was set, in words, such as "robot.yaml, line 3". */
  source: string;
  /** The folder that a relative path starts from, if not the working directory. */
  folder?: string;
}
