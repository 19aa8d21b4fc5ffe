import { timestampMs } from "@bufbuild/protobuf/wkt";
import type { Logger, Settings } from "@robot-control/config";
import { FailureCode, type Frame } from "@robot-control/contracts/common";
import { Canvas, drawBox, drawCandidates } from "@robot-control/frames";
import type { Box } from "@robot-control/geometry";
import { header, type Ros } from "@robot-control/ros";

export interface Announcement {
  query: string;
  /** What was found. */
  boxes: Box[];
  /** What it may be, if vision is unsure. */
  candidates: Box[];
  code?: FailureCode | undefined;
}

export interface Announcer {
  announce(frame: Frame, announcement: Announcement): void;
  close(): void;
}

const QOS = { reliable: true, depth: 2 };

/** Publishes answers for RViz and bags. The picture is drawn only while somebody listens, and never delays a reply. */
export function announceOn(ros: Ros, { vision }: Settings, log: Logger): Announcer {
  const pictures = ros.advertise("sensor_msgs/msg/CompressedImage", vision.picture_topic, QOS);
  const answers = ros.advertise("std_msgs/msg/String", vision.answer_topic, QOS);
  let isOpen = true;

  async function publish(frame: Frame, { query, boxes, candidates, code }: Announcement): Promise<void> {
    if (!isOpen) return;
    const result = code ? FailureCode[code]!.toLowerCase() : "success";
    answers.publish({ data: JSON.stringify({ query, result, boxes, candidates }) });
    if (!ros.subscribersOf(vision.picture_topic).length) return;
    const canvas = await Canvas.open(frame);
    drawCandidates(canvas, candidates);
    for (const box of boxes) drawBox(canvas, box);
    canvas.label(`${query.slice(0, 40)}: ${result}`, { x: 0, y: canvas.height }, [0, 0, 0]);
    const stampS = frame.captureTime ? timestampMs(frame.captureTime) / 1000 : ros.nowS();
    const data = await canvas.toJpeg();
    if (isOpen) pictures.publish({ header: header("", stampS), format: "jpeg", data });
  }

  return {
    announce(frame, announcement) {
      setImmediate(() =>
        publish(frame, announcement).catch((err) => log.warn({ err }, "An answer was not published.")),
      );
    },
    close() {
      isOpen = false;
      pictures.close();
      answers.close();
    },
  };
}
