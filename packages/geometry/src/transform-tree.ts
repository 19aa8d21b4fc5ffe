import { compose, IDENTITY, interpolate, invert, type Transform } from "./transform.ts";

interface Sample {
  readonly stampS: number;
  readonly parentFromChild: Transform;
}

interface Link {
  readonly parent: string;
  readonly isStatic: boolean;
  readonly samples: Sample[];
}

export type Lookup =
  | { readonly transform: Transform; readonly problem?: undefined }
  | {
      readonly transform?: undefined;
      /** `too_new` is cured by waiting, and `too_old` by asking about a later time. */
      readonly problem: "disconnected" | "too_new" | "too_old";
      /** Names the frames, or the link, at fault. */
      readonly detail: string;
    };

/** ROS 1 habits leave a leading slash on frame ids, which tf2 ignores. */
const frameName = (id: string): string => id.replace(/^\//, "");

/** The recent history of tf. It interpolates, and never puts the latest transform in place of a missing one. */
export class TransformTree {
  readonly #linkByChild = new Map<string, Link>();

  constructor(private readonly keepS = 10) {}

  /** Without a stamp the link is static. */
  add(parentId: string, childId: string, parentFromChild: Transform, stampS?: number): void {
    const [parent, child] = [frameName(parentId), frameName(childId)];
    const sample = { stampS: stampS ?? 0, parentFromChild };
    const link = this.#linkByChild.get(child);
    const newestS = link?.samples.at(-1)?.stampS ?? 0;
    const clockWentBack = sample.stampS < newestS - 1;
    if (stampS === undefined || link?.parent !== parent || link.isStatic || clockWentBack) {
      this.#linkByChild.set(child, { parent, isStatic: stampS === undefined, samples: [sample] });
      return;
    }
    link.samples.splice(link.samples.findLastIndex((other) => other.stampS <= stampS) + 1, 0, sample);
    while (link.samples[0]!.stampS < newestS - this.keepS) link.samples.shift();
  }

  /** Drops the history of moving links, after a pause in listening that must not be interpolated over. */
  forgetMoving(): void {
    for (const [child, link] of this.#linkByChild) if (!link.isStatic) this.#linkByChild.delete(child);
  }

  /** `targetFromSource` at a time; without one, from each link's latest sample. */
  lookup(targetId: string, sourceId: string, stampS?: number): Lookup {
    const [target, source] = [frameName(targetId), frameName(sourceId)];
    const targetChain = this.#chainToRoot(target);
    const sourceChain = this.#chainToRoot(source);
    const common = sourceChain.find((frame) => targetChain.includes(frame));
    if (common === undefined) {
      const detail = `no chain of transforms joins "${source}" to "${target}": ${this.#describe(sourceChain)}, and ${this.#describe(targetChain)}`;
      return { problem: "disconnected", detail };
    }
    const commonFromSource = this.#alongChain(sourceChain.slice(0, sourceChain.indexOf(common)), stampS);
    if (commonFromSource.problem) return commonFromSource;
    const commonFromTarget = this.#alongChain(targetChain.slice(0, targetChain.indexOf(common)), stampS);
    if (commonFromTarget.problem) return commonFromTarget;
    return { transform: compose(invert(commonFromTarget.transform), commonFromSource.transform) };
  }

  #chainToRoot(frame: string): string[] {
    const chain = [frame];
    for (let link = this.#linkByChild.get(frame); link && !chain.includes(link.parent); ) {
      chain.push(link.parent);
      link = this.#linkByChild.get(link.parent);
    }
    return chain;
  }

  #describe(chain: string[]): string {
    if (chain.length > 1) return `"${chain[0]}" leads up to "${chain.at(-1)}"`;
    const isParent = [...this.#linkByChild.values()].some((link) => link.parent === chain[0]);
    return isParent ? `"${chain[0]}" has no parent` : `tf does not mention "${chain[0]}"`;
  }

  #alongChain(children: string[], stampS: number | undefined): Lookup {
    let transform = IDENTITY;
    for (const child of children) {
      const step = sampleAt(child, this.#linkByChild.get(child)!, stampS);
      if (step.problem) return step;
      transform = compose(step.transform, transform);
    }
    return { transform };
  }
}

function sampleAt(child: string, { parent, isStatic, samples }: Link, stampS: number | undefined): Lookup {
  const newest = samples.at(-1)!;
  if (isStatic || stampS === undefined) return { transform: newest.parentFromChild };
  const name = `the transform from "${parent}" to "${child}"`;
  const afterIndex = samples.findIndex((sample) => sample.stampS >= stampS);
  const after = samples[afterIndex];
  if (!after) return { problem: "too_new", detail: `${name} ends ${(stampS - newest.stampS).toFixed(2)} s too early` };
  if (after.stampS === stampS) return { transform: after.parentFromChild };
  const before = samples[afterIndex - 1];
  if (!before) return { problem: "too_old", detail: `${name} starts ${(after.stampS - stampS).toFixed(2)} s too late` };
  const fraction = (stampS - before.stampS) / (after.stampS - before.stampS);
  return { transform: interpolate(before.parentFromChild, after.parentFromChild, fraction) };
}
