// Changes that the gradebook did not take. They stay here, in full, until a person says what becomes of them.

import { decidingButton, fill, groupBy, make, pointsText, redrawn } from "./elements.js";

export function refusals(desk) {
  const { words, outbox } = desk;
  const element = make("div.tkd-refusals", { role: "alert" });

  function insist(changes, wanted) {
    outbox.add(changes.map(({ refusal, seen: _seen, ...change }) => ({ ...change, wanted, now: refusal.theirs })));
    outbox.drop(changes);
  }

  function notice(changes) {
    const [{ lesson, name, student, field, wanted, score, refusal }] = changes;
    const isConflict = refusal.outcome === "conflict";
    const scoreText = (points) => (points === null ? words.unmarked : `${words.score} ${pointsText(points)}`);
    const [mine, theirs] =
      field === "comment" ? [wanted, refusal.theirs] : [score, refusal.theirScore ?? null].map(scoreText);
    const who =
      desk.hidesNames || changes.length > 3
        ? fill(words.students, { count: changes.length })
        : changes.map((one) => one.label).join(", ");
    const version = (label, text) => make("div.tkd-version", {}, make("b", {}, label), make("span", {}, text));
    const choices = [
      decidingButton(isConflict ? words.keepTheirs : words.discard, () => outbox.drop(changes)),
      isConflict && decidingButton(words.useMine, () => insist(changes, wanted)),
      isConflict &&
        field === "comment" &&
        decidingButton(words.keepBoth, () => insist(changes, `${theirs}\n\n${mine}`.trim())),
      decidingButton(words.show, () => desk.show({ lesson, question: name, student })),
    ];
    return make(
      "div.tkd-notice.tkd-bad",
      {},
      make("div", {}, make("b", {}, isConflict ? words.conflict : words.outdated), ` ${lesson} · ${name} · ${who}`),
      isConflict && version(words.theirs, theirs),
      version(words.yours, mine),
      make("div.tkd-buttons", {}, choices),
    );
  }

  const alike = ({ lesson, name, field, wanted, refusal, group }) =>
    JSON.stringify([lesson, name, group, field, wanted, refusal]);
  const show = redrawn(element, () => groupBy(outbox.refused, alike).map(notice));
  return { element, draw: () => show([desk.hidesNames, outbox.refused]) };
}
