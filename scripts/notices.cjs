const fs = require('node:fs');
const { resolve } = require('node:path');

/** Bundling drops licence headers, so the licence of each bundled package is shipped beside the bundles. */
exports.notices = (root, inputs) => {
  const folders = new Set(inputs.flatMap((input) => input.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
  const sections = [...folders].sort().map((folder) => {
    const { name, version, license } = require(resolve(root, folder, 'package.json'));
    const file = fs.readdirSync(resolve(root, folder)).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name} ${version} (${license})\n\n${file ? fs.readFileSync(resolve(root, folder, file), 'utf8') : ''}`;
  });
  return sections.join(`\n${'-'.repeat(80)}\n`);
};
