//! Turns the lines of `forms/*.txt` into kernels, one for each form of an instruction.
//!
//! A line is PTX in which `<a,b>` stands for each of its choices. `for T in u32 u64; U in ..` gives
//! the values of the letters `T` and `U` in the lines after it. A register is declared by its name,
//! such as `a_f32`: `a` to `d` are inputs, `x`, `y`, `z` and `w` results, and `t` to `v` scratch.

use std::collections::BTreeSet;
use std::fmt::Write;

use crate::case::{Case, Column};
use crate::inputs;

const BLOCK: u32 = 128;
const ROWS: usize = 2048;

const HEADER: &str = "\
.version 7.8
.target sm_75
.address_size 64
.func (.param .b32 result) triple(.param .b32 value) {
    .reg .b32 r; ld.param.b32 r, [value]; mul.lo.u32 r, r, 3; st.param.b32 [result], r; ret;
}
";

/// The module for one file of forms, and a case for each of its kernels.
pub fn module(file: &str) -> (String, Vec<Case>) {
    let (mut ptx, mut cases) = (HEADER.to_owned(), Vec::new());
    for (number, form) in expand(file).into_iter().enumerate() {
        let (inputs, results) = (registers(&form, "abcd"), registers(&form, "xyzw"));
        let case = Case {
            kernel: format!("form{number}"),
            blocks: ROWS as u32 / BLOCK,
            threads: BLOCK,
            input: inputs::rows(&inputs, ROWS),
            inputs,
            results,
            name: form,
        };
        ptx += &kernel(&case);
        cases.push(case);
    }
    (ptx, cases)
}

fn expand(file: &str) -> Vec<String> {
    let (mut letters, mut forms) = (Vec::new(), Vec::new());
    for line in file.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if let Some(loops) = line.strip_prefix("for ") {
            letters = loops.split("; ").filter_map(|each| each.split_once(" in ")).collect();
            continue;
        }
        let mut lines = choices(line);
        for (letter, values) in &letters {
            let each = |line: &String| -> Vec<_> {
                values.split(' ').map(|value| line.replace(letter, value)).collect()
            };
            lines = lines.iter().flat_map(each).collect();
        }
        forms.extend(lines);
    }
    forms
}

fn choices(line: &str) -> Vec<String> {
    let Some((before, (options, after))) =
        line.split_once('<').and_then(|(before, rest)| Some((before, rest.split_once('>')?)))
    else {
        return vec![line.to_owned()];
    };
    options.split(',').flat_map(|option| choices(&format!("{before}{option}{after}"))).collect()
}

/// The registers in `form` whose names start with one of `letters`, in the order of those.
fn registers(form: &str, letters: &str) -> Vec<Column> {
    let words: BTreeSet<_> = form.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    let named = |letter| {
        words.iter().filter_map(move |word| {
            let kind = word.strip_prefix(letter)?.strip_prefix('_')?;
            Some(Column { name: word.to_string(), kind: kind.to_owned() })
        })
    };
    letters.chars().flat_map(named).collect()
}

/// Each thread loads one row of inputs, runs the form, and stores one row of results.
fn kernel(case: &Case) -> String {
    let (mut declare, mut load, mut store) = (String::new(), String::new(), String::new());
    for register in registers(&case.name, "abcdtuvxyzw") {
        let (name, ty) = (&register.name, register_type(&register));
        _ = writeln!(declare, "    .reg .{ty} {name}; mov.{ty} {name}, 0;");
    }
    for (input, offset) in case.inputs.iter().zip((0..).step_by(8)) {
        let (name, from) = (&input.name, format!("[at_input+{offset}]"));
        _ = match register_type(input) {
            "pred" => {
                writeln!(load, "    ld.global.b32 word, {from}; setp.ne.b32 {name}, word, 0;")
            }
            ty => writeln!(load, "    ld.global.{ty} {name}, {from};"),
        };
    }
    for (result, offset) in case.results.iter().zip((0..).step_by(8)) {
        let (name, to) = (&result.name, format!("[at_output+{offset}]"));
        _ = match register_type(result) {
            "pred" => writeln!(store, "    selp.b32 word, 1, 0, {name}; st.global.b32 {to}, word;"),
            ty => writeln!(store, "    st.global.{ty} {to}, {name};"),
        };
    }
    let Case { kernel, name: form, .. } = case;
    let (input_bytes, output_bytes) = (8 * case.inputs.len(), 8 * case.results.len());
    let tile_bytes = 16 * BLOCK;
    format!(
        "\
.visible .entry {kernel}(.param .u64 input, .param .u64 output, .param .u64 scratch) {{
    .shared .align 16 .b8 tile[{tile_bytes}];
    .local .align 16 .b8 stack[16];
    .reg .b32 thread, row, word;
    .reg .b64 at_input, at_output, at_global, at_shared, at_local;
    mov.u32 thread, %tid.x; mov.u32 row, %ctaid.x; mad.lo.u32 row, row, {BLOCK}, thread;
    ld.param.u64 at_input, [input]; mad.wide.u32 at_input, row, {input_bytes}, at_input;
    ld.param.u64 at_output, [output]; mad.wide.u32 at_output, row, {output_bytes}, at_output;
    ld.param.u64 at_global, [scratch]; mad.wide.u32 at_global, row, 16, at_global;
    mov.u64 at_shared, tile; mad.wide.u32 at_shared, thread, 16, at_shared;
    mov.u64 at_local, stack;
{declare}{load}    {form}
{store}}}
"
    )
}

fn register_type(register: &Column) -> &'static str {
    match register.bits() {
        1 => "pred",
        8 | 16 => "b16",
        32 => "b32",
        _ => "b64",
    }
}
