// `tsc` knows the browser's globals, and reports any other undefined name.
module.exports = [require("@eslint/js").configs.recommended, { rules: { "no-undef": "off" } }];
