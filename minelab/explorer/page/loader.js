// anywidget loads one module from a blob, where relative imports cannot work. So Python sends the other modules'
// sources, and this loader makes a blob of each, with the addresses of its imports filled in. The imports must not
// form a cycle. constants.js is not a file: ../scripts.py generates it.

const IMPORT = /^(import [^;]* from )"\.\/([\w.]+)";/gm;

async function load(sources, entry) {
  const addresses = new Map();
  const addressOf = (name) => {
    if (!addresses.has(name)) {
      const linked = sources[name].replace(IMPORT, (_, start, other) => `${start}"${addressOf(other)}";`);
      const named = `${linked}\n//# sourceURL=minelab/explorer/page/${name}`; // for stack traces and debuggers
      addresses.set(name, URL.createObjectURL(new Blob([named], { type: "text/javascript" })));
    }
    return addresses.get(name);
  };
  try {
    return await import(addressOf(entry));
  } finally {
    addresses.forEach((address) => URL.revokeObjectURL(address));
  }
}

export default {
  async render({ model, el }) {
    const { render } = await load(model.get("_modules"), "main.js");
    return render(model, el);
  },
};
