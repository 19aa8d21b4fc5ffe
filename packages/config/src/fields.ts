import { z } from "zod";

/** A number above zero, with its default. */
export const positive = (fallback: number): z.ZodDefault<z.ZodNumber> => z.number().positive().default(fallback);

/** A whole number above zero, with its default. */
export const count = (fallback: number): z.ZodDefault<z.ZodInt> => z.int().positive().default(fallback);

/** A ROS topic or service name, with its default. */
export const topic = (fallback: string): z.ZodDefault<z.ZodString> =>
  z
    .string()
    .regex(/^\/?[A-Za-z_]\w*(\/[A-Za-z_]\w*)*$/, `expected a ROS name such as ${fallback}`)
    .default(fallback);

/** A file or a folder. The loader expands a leading `~`, and reads a relative one from the settings file's folder. */
export const path = (): z.ZodString => z.string().min(1).meta({ path: true });

/** A value that is never logged, shown or repeated in an error. */
export const secret = (): z.ZodString =>
  z
    .string()
    .regex(/^[\x21-\x7e]+$/, "expected letters, digits and punctuation, with no spaces")
    .meta({ secret: true });
