import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Pulse, Setup } from "../api.ts";
import { Choice, Panel } from "../parts.tsx";

const RANGES = { "1": "1 m", "2": "2 m", "5": "5 m" };
const LEGEND = { footprint: "Robot", reach: "Reach", scan: "Lidar", path: "Path", place: "Place point" };

const pairs = (xy: number[], mark: (x: number, y: number) => string): string =>
  Array.from({ length: xy.length / 2 }, (_, index) => mark(xy[2 * index]!, xy[2 * index + 1]!)).join("");

/** The robot stays in the middle and faces up, so that its left is the viewer's. */
export function TopView({
  pulse: { base, place },
  setup: { footprint, reach },
}: {
  pulse: Pulse;
  setup: Setup;
}): VNode {
  const [range, setRange] = useState<keyof typeof RANGES>("2");
  const rangeM = Number(range) * 1.08;
  const { x, y, yaw } = base?.pose ?? { x: 0, y: 0, yaw: 0 };
  const degrees = (yaw * 180) / Math.PI;
  const { lengthM, widthM, offsetM } = footprint;
  // Without the pose, what is known in the odometry frame cannot be placed.
  const isPlaced = !base || base.pose !== undefined;

  return (
    <Panel
      name="top-view"
      title="From above"
      aside={<Choice label="Range" options={RANGES} value={range} onChange={setRange} />}
    >
      <svg
        class="map"
        viewBox={`${-1.3 * rangeM} ${-rangeM} ${2.6 * rangeM} ${2 * rangeM}`}
        role="img"
        aria-label="The robot and what is around it"
      >
        <g transform="matrix(0 -1 -1 0 0 0)">
          {isPlaced && (
            <g transform={`rotate(${-degrees}) translate(${-x} ${-y})`}>
              <pattern id="grid" width="0.5" height="0.5" x="-0.25" y="-0.25" patternUnits="userSpaceOnUse">
                <path class="grid" d="M0 .25h.5M.25 0v.5" stroke-width={rangeM / 200} />
              </pattern>
              <rect x={x - 2 * rangeM} y={y - 2 * rangeM} width={4 * rangeM} height={4 * rangeM} fill="url(#grid)" />
              <polyline class="path" points={`${pairs(base?.path ?? [], (atX, atY) => `${atX},${atY} `)}${x},${y}`} />
              {place && <path class="place" d={`M${place.x} ${place.y}h0.0001`} />}
            </g>
          )}
          <rect
            class="reach"
            x={reach.minX}
            y={reach.minY}
            width={reach.maxX - reach.minX}
            height={reach.maxY - reach.minY}
          />
          <path class="scan" d={pairs(base?.scan ?? [], (atX, atY) => `M${atX} ${atY}h0.0001`)} />
          <g transform={`translate(${offsetM} 0)`}>
            <rect class="footprint" x={-lengthM / 2} y={-widthM / 2} width={lengthM} height={widthM} rx={0.03} />
            <path class="nose" d={`M${0.32 * lengthM} 0L0 ${0.25 * widthM}V${-0.25 * widthM}z`} />
          </g>
        </g>
      </svg>
      <ul class="legend">
        {Object.entries(LEGEND).map(([kind, name]) => (
          <li key={kind} class={`${kind}-key`}>
            {name}
          </li>
        ))}
      </ul>
      <p class="hint">
        {base?.pose ? `x ${x.toFixed(2)} m, y ${y.toFixed(2)} m, heading ${Math.round(degrees)}°.` : "No odometry."}{" "}
        Squares are 0.5 m.
      </p>
    </Panel>
  );
}
