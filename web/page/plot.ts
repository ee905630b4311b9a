// A plot of the terms of a sequence, which may have any number of digits.

import { shape } from "./dom.ts";

const [HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [200, 58, 14, 12, 26];
/** Terms that span more powers of ten than this get a logarithmic axis. */
const LINEAR_SPAN = 3;

export interface Term {
  index: number;
  text: string;
}

interface Point extends Term {
  sign: number;
  /** The logarithm of its size, to base ten. */
  power: number;
}

/** Nothing unless two terms are single numbers. */
export function plot(terms: Term[], width: number): SVGElement | undefined {
  const points = terms.flatMap(toPoint);
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last || first === last) return undefined;

  const powers = points.filter(({ sign }) => sign !== 0).map(({ power }) => power);
  const [least, most] = [Math.min(...powers), Math.max(...powers)];
  const hasNegatives = points.some(({ sign }) => sign < 0);
  const isLogarithmic = most > 300 || least < -300 || (most - least > LINEAR_SPAN && !hasNegatives);
  const drawn = isLogarithmic ? points.filter(({ sign }) => sign !== 0) : points;
  const heights = drawn.map(({ sign, power }) => (isLogarithmic ? power : sign * 10 ** power));

  const marks = isLogarithmic ? ticks(least, most, 1) : ticks(Math.min(0, ...heights), Math.max(0, ...heights), 0);
  const [low = 0, high = 1] = [marks[0], marks.at(-1)];
  const x = (index: number): number =>
    LEFT + ((index - first.index) / (last.index - first.index)) * (width - LEFT - RIGHT);
  const y = (height: number): number => HEIGHT - BOTTOM - ((height - low) / (high - low)) * (HEIGHT - TOP - BOTTOM);

  const rules = marks.flatMap((mark) => [
    shape("line", { x1: LEFT, x2: width - RIGHT, y1: y(mark), y2: y(mark) }),
    shape("text", { x: LEFT - 8, y: y(mark) + 4, "text-anchor": "end" }, isLogarithmic ? `1e${mark}` : short(mark)),
  ]);
  const indices = ticks(first.index, last.index, 1).filter((index) => index >= first.index && index <= last.index);
  const labels = indices.map((index) =>
    shape("text", { x: x(index), y: HEIGHT - 6, "text-anchor": "middle" }, short(index)),
  );
  const places = drawn.map(({ index, text }, place) => ({ cx: x(index), cy: y(heights[place] ?? 0), index, text }));
  const dots = places.map(({ cx, cy, index, text }) =>
    shape(
      "circle",
      { cx, cy, r: places.length > 80 ? 1.5 : 3.5 },
      shape("title", {}, `${index}: ${text.slice(0, 60)}`),
    ),
  );

  const label = `A plot of the terms${isLogarithmic ? ", by their size on a logarithmic scale" : ""}`;
  // The line breaks where a term cannot be drawn.
  const strokes = places.map(
    ({ cx, cy, index }, at) => `${places[at - 1]?.index === index - 1 ? "L" : "M"}${cx} ${cy}`,
  );
  const line = shape("path", { d: strokes.join("") });
  return shape(
    "svg",
    { viewBox: `0 0 ${width} ${HEIGHT}`, role: "img", "aria-label": label },
    ...rules,
    ...labels,
    line,
    ...dots,
  );
}

function toPoint(term: Term): Point[] {
  const [, minus, whole, decimals = "", below = "1"] = /^(-?)(\d+)(?:\.(\d+)|\/(\d+))?$/.exec(term.text) ?? [];
  if (whole === undefined) return [];
  const power = logarithm(whole + decimals) - decimals.length - logarithm(below);
  return [{ ...term, power, sign: power === -Infinity ? 0 : minus ? -1 : 1 }];
}

function logarithm(digits: string): number {
  const significant = digits.replace(/^0+/, "");
  return Math.log10(Number(significant.slice(0, 15))) + Math.max(significant.length - 15, 0);
}

/** Two to seven round numbers, at least `leastStep` apart, that reach past both ends. */
function ticks(low: number, high: number, leastStep: number): number[] {
  const rough = Math.max((high - low) / 5, leastStep) || 1;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * ([1, 2, 5].find((factor) => factor * unit >= rough) ?? 10);
  const start = Math.floor(low / step + 1e-9);
  const count = Math.max(Math.ceil(high / step - 1e-9) - start, 1) + 1;
  return Array.from({ length: count }, (_, place) => (start + place) * step);
}

function short(value: number): string {
  const rounded = Number(value.toPrecision(6));
  const isPlain = rounded === 0 || (Math.abs(rounded) < 1e6 && Math.abs(rounded) >= 1e-3);
  return isPlain ? String(rounded) : rounded.toExponential().replace("+", "");
}
