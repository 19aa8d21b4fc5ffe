// Chinese puts a thing last, after all that is said of it. This turns its grammar into English, and leaves its nouns.

const HAN = /\p{Script=Han}/u;
const ASKING =
  /^(?:请|麻烦|你|能|可以|帮我|帮忙|给我|替我|找(?:到|出|找|一下)?|寻找|看(?:看|一下)|拿(?:起|一下)?|抓(?:起|住|取)|识别|定位|检测|把(?!手)|我要|我的)+|(?:在哪[里儿]?|在什么地方|的位置|拿?给我|拿过来|拿起来|找出来|[吗呢吧啊呀])+$/g;
const SIDE = "(?:手?边|侧|面|方)";

/** Each follows its anchor. At one place in a phrase, the first that fits counts. */
const RELATIONS: [english: string, pattern: string][] = [
  ["left of", `左${SIDE}`],
  ["right of", `右${SIDE}`],
  ["in front of", `前${SIDE}`],
  ["behind", `后${SIDE}|背后`],
  ["between", "[之中]间"],
  ["next to", "旁边?|边上|附近"],
  ["above", "上方"],
  ["on", "上[面边]?|顶[上部]"],
  ["under", "下[面边方]?|底下"],
  ["inside", "里[面边]?|[中内]"],
];
/** Such as 放着 or 紧挨着, which add nothing to the relation before them. */
const PLACED = "[放贴挂摆立躺]|\\p{Script=Han}{1,2}[着开]";
/** A place that is left in a noun was not understood, and the models would ignore it. */
const UNREAD_PLACE = /[左右前后上下外里][边面侧方]|旁边|之间|中间|[放装挨]着/;
const RELATION = new RegExp(
  `^在?(.+?)的?(?<![最靠])(?:${RELATIONS.map(([, it]) => `(${it})`).join("|")})(?:${PLACED})?(?:的|(?=[那这]))(.+)$`,
  "u",
);
const NEAREST_TO = /^(?:离|距离|靠近|挨着|紧挨着|最靠近)(.+?)(?:最近)?的(.+)$/;
const SURFACES: Record<string, string> = { 桌: "table", 地: "floor", 架: "shelf", 台: "counter", 墙: "wall" };

const ORDERS: [pattern: string, mild: string, extreme: string][] = [
  [`左${SIDE}?`, "left", "leftmost"],
  [`右${SIDE}?`, "right", "rightmost"],
  ["正?中[间央]", "middle", "middle"],
  [`近处?|前${SIDE}?`, "near", "nearest"],
  [`远处?|后${SIDE}?|里[面边]`, "far", "farthest"],
  [`上(?:${SIDE}|层)?|顶[上层部]`, "top", "topmost"],
  [`下(?:${SIDE}|层)?|底[下层部]|低`, "bottom", "lowest"],
  ["大", "large", "largest"],
  ["小", "small", "smallest"],
  ["高", "tall", "tallest"],
  ["矮", "short", "shortest"],
  ["长", "long", "longest"],
  ["短", "small", "smallest"],
  ["[细窄]", "narrow", "narrowest"],
  ["[粗宽]", "wide", "widest"],
  ["[躺倒横]着|平?放倒|倒下", "lying", "lying"],
  ["[立竖站]着", "upright", "upright"],
];

const COLOURS: Record<string, string> = {
  蓝绿: "teal", 粉红: "pink", 咖啡: "brown", 橘黄: "orange", 橙黄: "orange", 银灰: "grey", 银白: "grey", 金黄: "yellow",
  米白: "cream", 米黄: "cream", 天蓝: "light blue", 藏青: "dark blue", 墨绿: "dark green", 红: "red", 橙: "orange",
  橘: "orange", 黄: "yellow", 绿: "green", 青: "teal", 蓝: "blue", 紫: "purple", 粉: "pink", 棕: "brown", 褐: "brown",
  米: "cream", 白: "white", 灰: "grey", 银: "silver", 黑: "black", 金: "gold",
}; // biome-ignore format: a table
const COLOUR = new RegExp(`([深暗浅淡]?)(${Object.keys(COLOURS).join("|")})(?:颜?色|(?=的))`, "g");
const TWO_COLOURS = /([红黄蓝绿紫黑白灰橙粉])([红黄蓝绿紫黑白灰橙])(?:相间|两色|双色)的?/g;
/** 红球 is a red ball, but 黄瓜 is a cucumber, of any colour. */
const BARE_COLOUR = /(?<=^| )([深浅]?)([红黄蓝绿紫黑白灰])(?![瓜油板菜酒茶牙莓植萝豆枣薯椒包糖纸])(?=\S)/g;
const PART =
  /^(?:把手|手柄|把儿?|柄|提手|盖子?|[瓶杯锅笔]盖|笔帽|[前后车]?轮子?|按钮|开关|屏幕|标签|喷头|壶嘴|抽屉|门|头|腿|尾巴|耳朵|帽子|靠背)$/;
const COUNTED = "个只把本根支台件张块条双辆颗顶副部盏幅串扇";

export const isChinese = (text: string): boolean => HAN.test(text);

const [TRADITIONAL, SIMPLIFIED] = [
  "邊側後裡裏間紅黃藍綠顏個塊遠離淺東這幫釐",
  "边侧后里里间红黄蓝绿颜个块远离浅东这帮厘",
];
const DIGITS = "零一二三四五六七八九";

/** With the grammar's characters simplified, and the number of a length in digits. */
export const inPlainChinese = (text: string): string =>
  text
    .replace(/\p{Script=Han}/gu, (character) => SIMPLIFIED[TRADITIONAL.indexOf(character)] ?? character)
    .replace(/半(?=米)/, "0.5")
    .replace(
      /(?<![百点零])(?:([二三四五六七八九]?)(十))?([一二两三四五六七八九]?)(?<=[一二两三四五六七八九十])(?=厘米|公分|毫米|米(?![色白黄]))/,
      (_, tens = "", ten, ones) =>
        String((ten ? 10 * Math.max(1, DIGITS.indexOf(tens)) : 0) + DIGITS.indexOf(ones.replace("两", "二"))),
    );

/** Text with no Chinese comes back as it is. */
export function inEnglishGrammar(text: string): string {
  if (!isChinese(text)) return text;
  const bare = inPlainChinese(text)
    .replace(/[\p{P}]/gu, " ")
    .replace(/(?<=\p{Script=Han}) +| +(?=\p{Script=Han})/gu, "")
    .trim()
    .replace(ASKING, "")
    .replace(/(?:离|距离)(?:我|你|机器人|相机|镜头)|(?:图片?|画面|照片)[中里上]的?/g, "");
  const english = phrase(bare || text);
  const doubt = /不是|不要|没有|除了|以外|或者?|还是/.test(bare) || UNREAD_PLACE.test(english) ? "not " : "";
  return `${doubt}${english}`.replace(/ +/g, " ").trim();
}

function phrase(text: string): string {
  const surface = /^([桌地墙])[子面板]?上(?=[最左右靠较比])/.exec(text);
  if (surface) return `${phrase(text.slice(surface[0].length))} on the ${SURFACES[surface[1]!]}`;
  const near = NEAREST_TO.exec(text);
  if (near) return `${phrase(near[2]!)} closest to the ${phrase(near[1]!)}`;
  const found = RELATION.exec(text);
  if (!found || /^[最靠正从左右]+$/.test(found[1]!)) return thing(text);
  const [english] = RELATIONS[found.slice(2, -1).findIndex(Boolean)]!;
  const anchors = english === "between" ? found[1]!.split(/[和与跟]/, 2) : [found[1]!];
  const named = anchors.map((it) => SURFACES[/^(.)[子面板]?$/.exec(it)?.[1] ?? ""] ?? phrase(it));
  return `${phrase(found.at(-1)!)} ${english} the ${named.join(" and the ")}`;
}

function thing(text: string): string {
  let words = text
    .replace(/从?([左右])边?(?:往[左右])?[数起]?第([一二三四五])个?的?/, (_, side: string, nth: string) => {
      const ordinal = ["first", "second", "third", "fourth", "fifth"]["一二三四五".indexOf(nth)];
      return ` ${ordinal} ${side === "左" ? "left" : "right"} `;
    })
    .replace(new RegExp(`所有的?|全部的?|[那这]些|[那这]?[两三四几][${COUNTED}瓶盒罐]`, "g"), " all ")
    .replace(new RegExp(`(?:[那这]一?|一)[${COUNTED}]`, "g"), " ")
    .replace(/(?:[那这]一?|一)([瓶盒杯罐卷包袋碗盆])(.+色的?)?/g, " $2一$1");
  for (const [pattern, mild, extreme] of ORDERS) {
    words = words
      .replace(new RegExp(`最靠?(?:${pattern})的?`, "g"), ` ${extreme} `)
      .replace(
        new RegExp(`(?<=^| |的)(?:比?较|靠|更)?(?:${pattern})(?:一点)?(?:的|(?= |[躺倒横立竖站]着))`, "g"),
        ` ${mild} `,
      );
  }
  const colour = (_: string, shade: string, name: string): string =>
    ` ${/[深暗]/.test(shade) ? "dark " : shade ? "light " : ""}${COLOURS[name]} `;
  const pieces = words
    .replace(/([深浅])色的?/g, (_, shade: string) => (shade === "深" ? " dark " : " light "))
    .replace(TWO_COLOURS, "$1色$2色")
    .replace(COLOUR, colour)
    .replace(/ +的|的 *$/g, " ")
    .split("的")
    .map((it) =>
      it
        .replace(BARE_COLOUR, colour)
        .replace(/东西|物[体品]/, " thing ")
        .trim(),
    );
  const [head = "", before] = [pieces.pop(), pieces.join("的")];
  if (!before) return head;
  if (PART.test(head.split(" ").at(-1)!)) return `${head} of the ${before}`;
  // 蓝色盖子的水瓶 and 带盖的杯子 say what it has. Anything else, such as 木制的, stays with the noun.
  const has =
    /^(?:带有?|有|装着?|穿着?|戴着?|印着|印有)(.*)/.exec(before)?.[1] ??
    (/ \S+$/.test(before) && PART.test(before.split(" ").at(-1)!) ? before : undefined);
  return has ? `${head} with ${has}` : HAN.test(head[0] ?? "") ? `${before}的${head}` : `${before} ${head}`;
}
