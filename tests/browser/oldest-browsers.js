// A rule for eslint: the page may use no global, and no member of one, that the oldest browsers lack.

import { createRequire } from "node:module";

const { api, javascript } = createRequire(import.meta.url)("@mdn/browser-compat-data");

/** As `docs/guides/web.md` promises. */
const OLDEST = { safari: 16.4, safari_ios: 16.4, chrome: 111, firefox: 121 };
const INSTANCES = { document: "Document", history: "History", location: "Location", navigator: "Navigator" };

const lacking = (feature) =>
  Object.keys(OLDEST).filter((browser) => {
    const ranges = [feature.__compat.support[browser]].flat();
    return !ranges.some(
      ({ version_added: since }) => since && parseFloat(since.replace("≤", "")) <= OLDEST[browser],
    );
  });

export default {
  create: (context) => ({
    "Program:exit"(program) {
      const { variables, through } = context.sourceCode.getScope(program);
      for (const { identifier: node } of [...variables.flatMap(({ references }) => references), ...through]) {
        const owner =
          api[INSTANCES[node.name] ?? node.name] ?? javascript.builtins[node.name] ?? api.Window[node.name];
        const member = node.parent.object === node && node.parent.property.name;
        const feature = owner?.[`${member}_static`] ?? owner?.[member] ?? owner;
        if (feature?.__compat && lacking(feature).length > 0)
          context.report({
            node,
            message: `This is missing from the oldest ${lacking(feature).join(", ")}.`,
          });
      }
    },
  }),
};
