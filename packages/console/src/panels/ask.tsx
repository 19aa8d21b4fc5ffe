import type { Result } from "@robot-control/tools";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../hooks.ts";
import { Choice, Outcome, Panel, submitting } from "../parts.tsx";
import { callTool, type ToolAnswer } from "../robot.ts";

const TOOLS = { GetBbox: "Find a thing", GetPlacePoint: "Find a place" };
const EXAMPLES = { GetBbox: "yellow block on the table", GetPlacePoint: "to the right of the yellow block" };

type Found = Result<"GetBbox"> & Result<"GetPlacePoint">;

const inMetres = ({ x, y, z }: { x: number; y: number; z: number }): string =>
  `x ${x.toFixed(3)}, y ${y.toFixed(3)}, z ${z.toFixed(3)} m`;

function factsOf({
  bbox,
  position,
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
    Point: target_point && inMetres(target_point),
    Clearance: clearance_m !== undefined && `${clearance_m.toFixed(3)} m`,
    Reach: info,
    "Suggested moves": moves.join(", then "),
  };
  return Object.entries(facts).filter((fact): fact is [string, string] => Boolean(fact[1]));
}

export function Ask(): VNode {
  const [tool, setTool] = useState<keyof typeof TOOLS>("GetBbox");
  const [query, setQuery] = useState("");
  const { run, isBusy, value, error } = useAction<ToolAnswer<Found> & { tool: string; query: string }>();
  const ask = (name: string, words: string, anchor_id?: string): unknown =>
    isBusy ||
    run(async () => ({ ...(await callTool<Found>(name, { query: words, anchor_id })), tool: name, query: words }));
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
                      onClick={() => ask(value.tool, value.query, object_id)}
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
