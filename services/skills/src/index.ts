export { type SkillsOptions, startSkills } from "./main.ts";
