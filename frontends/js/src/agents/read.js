// Asked for by name, not imported, so that a bundler for pages never looks for it.
export const nodeFiles = globalThis.process?.getBuiltinModule?.("node:fs/promises");

/** The bytes at a URL or, in Node, a path. @param {string | URL} address @returns {Promise<Uint8Array>} */
export async function read(address) {
  if (nodeFiles && !/^(https?|data|blob):/.test(String(address))) return nodeFiles.readFile(onDisk(address));
  const response = await fetch(address);
  if (!response.ok) throw new Error(`cannot fetch ${address}: HTTP ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** On Next.js's server, webpack writes a file's address as a page would need it. @param {string | URL} address */
function onDisk(address) {
  const isForAPage = address instanceof URL && !address.protocol;
  return isForAPage ? address.href.replace(/^.*\/_next\//, ".next/server/chunks/") : address;
}

/**
 * Calls share one result, but never a failure: a lost connection need not last.
 * @template T @param {() => Promise<T>} get @returns {() => Promise<T>}
 */
export function once(get) {
  /** @type {Promise<T> | undefined} */
  let result;
  return () =>
    (result ??= get().catch((error) => {
      result = undefined;
      throw error;
    }));
}
