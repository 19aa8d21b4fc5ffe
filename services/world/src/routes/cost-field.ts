import { FailureCode } from "@robot-control/contracts/common";
import type { Goal } from "@robot-control/kinematics";
import FlatQueue from "flatqueue";
import { boundsAround, cornersOf } from "../map/raster.ts";
import { Refusal } from "../refusal.ts";
import type { Space } from "./space.ts";

/** A passage that leaves the set gap on both sides always holds a node. */
const STEP_M = 0.1;
/** The search may go this far round all that is known. */
const MARGIN_M = 2;
/** About 220 m square. */
const MAX_NODES = 5_000_000;
const [ACROSS, UP] = [
  [1, -1, 0, 0, 1, 1, -1, -1],
  [0, 0, 1, -1, 1, -1, 1, -1],
];
const FROM_GOAL = 8;

interface Spot {
  readonly x: number;
  readonly y: number;
}

/** The cost from any point to the cheapest goal, heading aside. It searches from the goals, and only as far as it is asked. */
export class CostField {
  readonly #minX: number;
  readonly #minY: number;
  readonly #columns: number;
  readonly #rows: number;
  /** Zero where a node has not been looked at. */
  readonly #weights: Float32Array;
  readonly #costs: Float32Array;
  /** The step that led to each node. */
  readonly #steps: Uint8Array;
  readonly #isSettled: Uint8Array;
  readonly #goalByNode = new Map<number, Goal>();
  readonly #queue = new FlatQueue<number>();

  /** With `haste` above 1 the search is quicker, and its costs are at most that many times too high. */
  constructor(
    private readonly space: Space,
    goals: readonly Goal[],
    private readonly haste: number,
  ) {
    const { floor, start } = space;
    const { minX, minY, maxX, maxY } = boundsAround(
      [start, ...goals, ...cornersOf(floor.map?.bounds), ...cornersOf(floor.sensed.bounds)],
      MARGIN_M,
    );
    [this.#minX, this.#minY] = [STEP_M * Math.floor(minX / STEP_M), STEP_M * Math.floor(minY / STEP_M)];
    [this.#columns, this.#rows] = [Math.ceil((maxX - minX) / STEP_M), Math.ceil((maxY - minY) / STEP_M)];
    const nodes = this.#columns * this.#rows;
    if (!(nodes <= MAX_NODES)) {
      const size = `${Math.round(maxX - minX)} by ${Math.round(maxY - minY)} m`;
      throw new Refusal(
        FailureCode.OUT_OF_RANGE,
        `The map and the goal span ${size}, and a route is planned within ${MAX_NODES / 100} square metres. Give a nearer goal, or crop the map.`,
      );
    }
    [this.#weights, this.#costs] = [new Float32Array(nodes), new Float32Array(nodes)];
    [this.#steps, this.#isSettled] = [new Uint8Array(nodes), new Uint8Array(nodes)];
    for (const goal of goals) {
      for (const node of this.#nodesNear(goal)) {
        if (this.#offer(node, 1e-3 + (goal.penaltyM ?? 0) + this.#apart(node, goal), FROM_GOAL))
          this.#goalByNode.set(node, goal);
      }
    }
  }

  costAt(spot: Spot): number {
    const node = this.#bestNode(spot);
    return node === undefined ? Infinity : this.#costs[node]! + this.#apart(node, spot);
  }

  /** The nodes from a spot to its goal. */
  descend(spot: Spot): { spots: Spot[]; goal: Goal } | undefined {
    const spots: Spot[] = [];
    for (let node = this.#bestNode(spot); node !== undefined; ) {
      spots.push({ x: this.#xOf(node), y: this.#yOf(node) });
      const step: number = this.#steps[node]!;
      if (step === FROM_GOAL) return { spots, goal: this.#goalByNode.get(node)! };
      node -= ACROSS![step]! + UP![step]! * this.#columns;
    }
    return undefined;
  }

  #bestNode(spot: Spot): number | undefined {
    const nodes = this.#nodesNear(spot);
    while (this.#queue.length > 0 && nodes.length > 0 && !nodes.some((node) => this.#isSettled[node])) this.#expand();
    const total = (node: number): number => this.#costs[node]! + this.#apart(node, spot);
    return nodes.filter((node) => this.#costs[node]! > 0).sort((a, b) => total(a) - total(b))[0];
  }

  #expand(): void {
    const node = this.#queue.pop()!;
    if (this.#isSettled[node]) return;
    this.#isSettled[node] = 1;
    for (let step = 0; step < FROM_GOAL; step++) {
      const next = node + ACROSS![step]! + UP![step]! * this.#columns;
      if (this.#isSettled[next]) continue;
      const weight = (this.#weightOf(next) + this.#weights[node]!) / 2;
      if (weight < Infinity)
        this.#offer(next, this.#costs[node]! + weight * STEP_M * (step < 4 ? 1 : Math.SQRT2), step);
    }
  }

  #offer(node: number, cost: number, step: number): boolean {
    if (this.#costs[node]! > 0 && this.#costs[node]! <= cost) return false;
    this.#costs[node] = cost;
    this.#steps[node] = step;
    const across = Math.abs(this.#xOf(node) - this.space.start.x);
    const up = Math.abs(this.#yOf(node) - this.space.start.y);
    this.#queue.push(node, cost + this.haste * (Math.max(across, up) + (Math.SQRT2 - 1) * Math.min(across, up)));
    return true;
  }

  #weightOf(node: number): number {
    if (this.#weights[node] === 0) {
      const column = node % this.#columns;
      const isOnEdge =
        column === 0 ||
        column === this.#columns - 1 ||
        node < this.#columns ||
        node >= this.#weights.length - this.#columns;
      this.#weights[node] = isOnEdge ? Infinity : this.space.weightAt(this.#xOf(node), this.#yOf(node));
    }
    return this.#weights[node]!;
  }

  /** A start or a goal may be nearer to something than the nodes are. */
  #nodesNear(spot: Spot): number[] {
    const nodes = this.#nodesAround(spot, 0);
    return nodes.length > 0 ? nodes : this.#nodesAround(spot, 1);
  }

  #nodesAround({ x, y }: Spot, more: number): number[] {
    const [left, bottom] = [Math.floor((x - this.#minX) / STEP_M), Math.floor((y - this.#minY) / STEP_M)];
    const nodes: number[] = [];
    for (let row = Math.max(bottom - more, 0); row <= Math.min(bottom + 1 + more, this.#rows - 1); row++) {
      for (let column = Math.max(left - more, 0); column <= Math.min(left + 1 + more, this.#columns - 1); column++) {
        if (this.#weightOf(row * this.#columns + column) < Infinity) nodes.push(row * this.#columns + column);
      }
    }
    return nodes;
  }

  #xOf(node: number): number {
    return this.#minX + STEP_M * (node % this.#columns);
  }

  #yOf(node: number): number {
    return this.#minY + STEP_M * Math.floor(node / this.#columns);
  }

  #apart(node: number, { x, y }: Spot): number {
    return Math.hypot(this.#xOf(node) - x, this.#yOf(node) - y);
  }
}
