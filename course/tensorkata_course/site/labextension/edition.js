// A saved lesson hides the site's own file. When that is a newer edition, the kernel carries the work over to it.

import { ask } from "./kernel.js";

// Not a copy under another name, such as a backup.
export function isLesson({ model, path }) {
  const about = model.getMetadata("tensorkata");
  return path === `${about?.language}/${about?.lesson}.ipynb`;
}

export async function renewEdition(panel, file, lab) {
  const { context, model } = panel;
  if (!isLesson(context)) return;
  const about = model.getMetadata("tensorkata");
  const published = await fetch(new URL(`files/${context.path}`, lab.root), { cache: "no-cache" });
  const edition = published.ok && (await published.json()).metadata.tensorkata.edition;
  if (!edition || edition === about.edition) return;

  await context.save();
  const old = model.toJSON();
  const { renewed, refusal } = (await ask(panel, { notebook: JSON.stringify(old), language: about.language })) ?? {};
  if (refusal) lab.tell("warning", refusal);
  const notebook = renewed && JSON.parse(renewed);
  // The browser's cache may have given the kernel an earlier release than the page.
  if (notebook?.metadata.tensorkata.edition !== edition) return;
  await file.keep({ type: "notebook", format: "json", content: old }, lab.said.renewed, "info");
  file.takeIn(old, notebook); // the learner may have typed in the meantime
  await context.save();
}
