// A listing that is cut from inside a function comes with its indentation. Move it to the margin.
for (const code of document.querySelectorAll("pre code.language-rust")) {
    const indents = code.textContent.match(/^ *(?=\S)/gm) ?? [""];
    const common = Math.min(...indents.map((indent) => indent.length));
    code.innerHTML = code.innerHTML.replace(new RegExp(`^ {${common}}`, "gm"), "");
}
