import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { settingsWith } from "@robot-control/config";
import { expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "../support/cli.ts";
import { describeWithEspeak } from "../support/peers.ts";
import { startSimSuite } from "../support/sim-suite.ts";

const WAV_HEADER_BYTES = 44;

/** The default command, writing its sound and its phonemes to files in place of a speaker. */
async function speakingRobot() {
  const folder = scratchFolder();
  const [wav, phonemes] = [join(folder, "speech.wav"), join(folder, "phonemes.txt")];
  const command = [...settingsWith().tts.command, "-w", wav, "-x", `--phonout=${phonemes}`];
  const robot = await startSimSuite({ tts: { enabled: true, command } }, { sim: true, camera: false });
  onTestFinished(() => robot.close());
  async function say(text: string) {
    expect(await robot.call("TTS", { text })).toMatchObject({ execution_result: "success" });
    const file = readFileSync(wav);
    const samples = new Int16Array(Uint8Array.from(file.subarray(WAV_HEADER_BYTES)).buffer);
    const rms = Math.sqrt(samples.reduce((sum, sample) => sum + sample ** 2, 0) / samples.length) / 32768;
    return { seconds: samples.length / file.readUInt32LE(24), rms, phonemes: readFileSync(phonemes, "utf8") };
  }
  return { folder, say };
}

describeWithEspeak("TTS through espeak-ng", () => {
  test("makes real sound, more of it for more words, in English and in Chinese", async () => {
    const { say } = await speakingRobot();
    const [short, long, chinese] = [
      await say("Hello."),
      await say("I drove half a metre, and turned left."),
      await say("你好，我到了。"),
    ];
    for (const { rms } of [short, long, chinese]) expect(rms).toBeGreaterThan(0.02);
    expect(long.seconds).toBeGreaterThan(2 * short.seconds);
    // Mandarin's third tone, and no switch to English, in which a wrong voice spells the characters out.
    expect(chinese.phonemes).toContain("214");
    expect(chinese.phonemes).not.toContain("(en)");
  });

  test("keeps the text as text", async () => {
    const { folder, say } = await speakingRobot();
    const marker = join(folder, "ran");
    expect((await say(`--version; touch ${marker} $(touch ${marker})`)).phonemes).toContain("v'3:S@n");
    expect(existsSync(marker)).toBe(false);
    expect((await say("[[h@loU]]")).phonemes).not.toContain("h@loU");
  });
});
