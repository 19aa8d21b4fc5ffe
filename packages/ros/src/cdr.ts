// rclnodejs builds a native struct for every field of every message, which takes about 2 ms for these.
// They arrive many times a second, so they are taken as bytes and read here, in a few microseconds.
import { CdrReader } from "@foxglove/cdr";
import type {
  Header,
  Image,
  Messages,
  MessageType,
  Odometry,
  Quaternion,
  TransformStamped,
  Vector3,
} from "./messages.ts";

const COVARIANCE_LENGTH = 36;

// Fields are read in the order in which they are written here, which is that of their .msg files.
const header = (cdr: CdrReader): Header => ({
  stamp: { sec: cdr.int32(), nanosec: cdr.uint32() },
  frame_id: cdr.string(),
});
const vector = (cdr: CdrReader): Vector3 => ({ x: cdr.float64(), y: cdr.float64(), z: cdr.float64() });
const quaternion = (cdr: CdrReader): Quaternion => ({ ...vector(cdr), w: cdr.float64() });

const transform = (cdr: CdrReader): TransformStamped => ({
  header: header(cdr),
  child_frame_id: cdr.string(),
  transform: { translation: vector(cdr), rotation: quaternion(cdr) },
});

function odometry(cdr: CdrReader): Odometry {
  const frames = { header: header(cdr), child_frame_id: cdr.string() };
  const pose = { position: vector(cdr), orientation: quaternion(cdr) };
  cdr.float64Array(COVARIANCE_LENGTH);
  return { ...frames, pose: { pose }, twist: { twist: { linear: vector(cdr), angular: vector(cdr) } } };
}

/** The pixels stay in the buffer that they came in. rclnodejs's own can be freed only by a full garbage collection. */
const image = (cdr: CdrReader): Image => ({
  header: header(cdr),
  height: cdr.uint32(),
  width: cdr.uint32(),
  encoding: cdr.string(),
  is_bigendian: cdr.uint8(),
  step: cdr.uint32(),
  data: cdr.uint8Array(),
});

const READERS: { [T in MessageType]?: (cdr: CdrReader) => Messages[T] } = {
  "nav_msgs/msg/Odometry": odometry,
  "sensor_msgs/msg/Image": image,
  "tf2_msgs/msg/TFMessage": (cdr) => ({
    transforms: Array.from({ length: cdr.sequenceLength() }, () => transform(cdr)),
  }),
};

/** Undefined for a type that rclnodejs decodes itself. */
export function decoderOf<T extends MessageType>(type: T): ((bytes: Uint8Array) => Messages[T]) | undefined {
  const read = READERS[type];
  return read && ((bytes) => read(new CdrReader(bytes)));
}
