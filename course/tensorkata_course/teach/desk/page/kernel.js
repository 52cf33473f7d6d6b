// Requests to the service in the kernel. A reply can be lost with the connection, so some wait only so long.

export function connect(model) {
  const waiting = new Map();
  const prefix = Math.random().toString(36).slice(2);
  let count = 0;

  model.on("msg:custom", ({ id, result, error }) => {
    const request = waiting.get(id);
    waiting.delete(id);
    if (error === undefined) request?.resolve(result);
    else request?.reject(new Error(error));
  });

  function ask(name, values = {}, patienceMs = 0) {
    const id = `${prefix}-${count++}`;
    return new Promise((resolve, reject) => {
      waiting.set(id, { resolve, reject });
      if (patienceMs) setTimeout(() => waiting.delete(id) && reject(new Error("")), patienceMs);
      model.send({ id, name, values });
    });
  }
  return { ask, isIdle: () => waiting.size === 0 };
}
