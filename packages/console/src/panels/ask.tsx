import type { Arguments, Result } from "@robot-control/tools";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../hooks.ts";
import { Choice, Outcome, Panel, submitting } from "../parts.tsx";
import { callTool, type ToolAnswer } from "../robot.ts";

const TOOLS = { GetBbox: "Find a thing", GetPlacePoint: "Find a place" };
const EXAMPLES = { GetBbox: "yellow block on the table", GetPlacePoint: "to the right of the yellow block" };

type Picks = Pick<Arguments<"GetPlacePoint">, "anchor_id" | "second_anchor_id">;
type Found = Result<"GetBbox"> & Result<"GetPlacePoint">;

const inMetres = ({ x, y, z }: { x: number; y: number; z: number }): string =>
  `x ${x.toFixed(3)}, y ${y.toFixed(3)}, z ${z.toFixed(3)} m`;

function factsOf({
  bbox,
  position,
  bearing_deg,
  distance_m,
  target_point,
  clearance_m,
  info,
  suggested_moves = [],
}: Found): [string, string][] {
  const moves = suggested_moves.map(
    ({ direction, distance, angle }) => `${direction.replace("_", " ")} ${distance ? `${distance} m` : `${angle}°`}`,
  );
  const facts = {
    Box: bbox && `(${bbox.x1}, ${bbox.y1}) to (${bbox.x2}, ${bbox.y2})`,
    Position: position && inMetres(position),
    Distance: distance_m !== undefined && `${distance_m.toFixed(3)} m`,
    Bearing: bearing_deg !== undefined && `${Math.abs(bearing_deg).toFixed(1)}° ${bearing_deg < 0 ? "right" : "left"}`,
    Point: target_point && inMetres(target_point),
    Clearance: clearance_m !== undefined && `${clearance_m.toFixed(3)} m`,
    Reach: info,
    "Suggested moves": moves.join(", then "),
  };
  return Object.entries(facts).filter((fact): fact is [string, string] => Boolean(fact[1]));
}

/** "Between" asks twice, and its second pick goes with the first. */
const withPick = ({ anchor_id }: Picks, id: string): Picks =>
  anchor_id ? { anchor_id, second_anchor_id: id } : { anchor_id: id };

export function Ask(): VNode {
  const [tool, setTool] = useState<keyof typeof TOOLS>("GetBbox");
  const [query, setQuery] = useState("");
  const { run, isBusy, value, error } = useAction<ToolAnswer<Found> & { tool: string; query: string; picks: Picks }>();
  const ask = (name: string, words: string, picks: Picks = {}): unknown =>
    isBusy ||
    run(async () => ({
      ...(await callTool<Found>(name, { query: words, ...picks })),
      tool: name,
      query: words,
      picks,
    }));
  const result = value?.result;

  return (
    <Panel name="ask" title="Ask" aside={<Choice label="Question" options={TOOLS} value={tool} onChange={setTool} />}>
      <form class="row" onSubmit={submitting(() => ask(tool, query))}>
        <input
          aria-label="Query"
          required
          maxLength={500}
          placeholder={EXAMPLES[tool]}
          value={query}
          onInput={(event) => setQuery(event.currentTarget.value)}
        />
        <button type="submit" class="primary" aria-busy={isBusy}>
          Find
        </button>
      </form>
      <Outcome tone={result?.execution_result === "success" ? "good" : result?.code === "unsure" ? "warn" : "bad"}>
        {error ?? result?.reason}
      </Outcome>
      {value?.picture && (
        <div class="answer">
          <img src={value.picture} alt={`The answer to: ${value.query}`} />
          <div>
            <dl class="facts">
              {factsOf(value.result).map(([name, fact]) => (
                <div key={name}>
                  <dt>{name}</dt>
                  <dd>{fact}</dd>
                </div>
              ))}
            </dl>
            <ul class="candidates">
              {result?.candidates?.map(({ number, description, object_id }) => (
                <li key={object_id}>
                  <b>{number}</b> <span>{description}</span>
                  {value.tool === "GetPlacePoint" && (
                    <button
                      type="button"
                      aria-label={`Use ${number}`}
                      onClick={() => ask(value.tool, value.query, withPick(value.picks, object_id))}
                    >
                      Use
                    </button>
                  )}
                </li>
              ))}
            </ul>
          </div>
        </div>
      )}
    </Panel>
  );
}
