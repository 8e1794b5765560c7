//! Splits a Rust format string into text and placeholders.

#[derive(Debug, PartialEq)]
pub enum Piece {
    Text(String),
    /// `argument` is what stands before the colon: nothing, a number or a name.
    Value {
        argument: String,
        style: Style,
    },
}

/// What follows a placeholder's colon.
#[derive(Debug, Default, PartialEq)]
pub struct Style {
    /// `Some(true)` for `<`, `Some(false)` for `>`.
    pub left: Option<bool>,
    pub plus: bool,
    pub alternate: bool,
    pub zeros: bool,
    pub width: Option<u16>,
    pub precision: Option<u16>,
    /// `x`, `X`, `e`, `E` or `p`.
    pub notation: Option<char>,
}

pub fn parse(format: &str) -> Result<Vec<Piece>, String> {
    let (mut pieces, mut text, mut rest) = (Vec::new(), String::new(), format);
    while let Some(next) = rest.chars().next() {
        if eat(&mut rest, "{{") || eat(&mut rest, "}}") {
            text.push(next);
        } else if eat(&mut rest, "{") {
            let inside;
            (inside, rest) =
                rest.split_once('}').ok_or("a `{` has no `}`: write `{{` to print one")?;
            let (argument, style) = inside.split_once(':').unwrap_or((inside, ""));
            let unsupported = || format!("a kernel cannot print with `{{{inside}}}`");
            pieces.push(Piece::Text(std::mem::take(&mut text)));
            pieces.push(Piece::Value {
                argument: argument.trim().into(),
                style: parse_style(style).ok_or_else(unsupported)?,
            });
        } else if next == '}' {
            return Err("a `}` has no `{`: write `}}` to print one".into());
        } else {
            text.push(next);
            rest = &rest[next.len_utf8()..];
        }
    }
    pieces.push(Piece::Text(text));
    Ok(pieces)
}

fn parse_style(mut rest: &str) -> Option<Style> {
    let rest = &mut rest;
    let left = eat(rest, "<");
    let style = Style {
        left: (left || eat(rest, ">")).then_some(left),
        plus: eat(rest, "+"),
        alternate: eat(rest, "#"),
        zeros: eat(rest, "0"),
        width: number(rest),
        precision: if eat(rest, ".") { Some(number(rest)?) } else { None },
        notation: ["x", "X", "e", "E", "p"]
            .into_iter()
            .find(|c| eat(rest, c))
            .and_then(|c| c.chars().next()),
    };
    matches!(*rest, "" | "?").then_some(style)
}

fn eat(rest: &mut &str, prefix: &str) -> bool {
    rest.strip_prefix(prefix).map(|after| *rest = after).is_some()
}

fn number(rest: &mut &str) -> Option<u16> {
    let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = rest[..rest.len() - after.len()].parse().ok()?;
    *rest = after;
    Some(number)
}

impl Style {
    /// The `printf` conversion for each `cuda_std::io::Kind`, in order. An empty one is refused.
    pub fn conversions(&self) -> [String; 6] {
        let plain = self.notation.is_none();
        let integer = self.precision.is_none();
        let precision = self.precision.map(|digits| format!(".{digits}"));
        let only = |allowed: bool, text: String| if allowed { text } else { String::new() };

        let signed = only(plain && integer, self.start(false) + "lld");
        let unsigned = match self.notation {
            // `%#x` would print zero without its `0x`.
            Some(x @ ('x' | 'X')) if self.alternate && (self.zeros || self.width.is_none()) => {
                let digits = self.width.unwrap_or(0).saturating_sub(2).max(1);
                format!("0x%0{digits}ll{x}")
            }
            Some(x @ ('x' | 'X')) => format!("{}ll{x}", self.start(false)),
            _ => only(plain, self.start(false) + "llu"),
        };
        let float = |digits: u8| match (self.notation, &precision) {
            (None, None) => format!("{}.{digits}g", self.start(false)),
            (None, Some(precision)) => format!("{}{precision}f", self.start(false)),
            (Some(e @ ('e' | 'E')), precision) => {
                format!("{}{}{e}", self.start(false), precision.as_deref().unwrap_or(""))
            }
            _ => String::new(),
        };
        let text = self.start(true) + precision.as_deref().unwrap_or("") + "s";
        let pointer = matches!(self.notation, None | Some('p'));
        [
            signed,
            only(integer, unsigned),
            float(7),
            float(15),
            only(plain, text),
            only(pointer, "0x%llx".into()),
        ]
    }

    /// The `%`, flags and width. Rust puts text on the left of its field, and numbers on the right.
    fn start(&self, is_text: bool) -> String {
        let flags = [
            (self.left.unwrap_or(is_text) && self.width.is_some() && !self.zeros, '-'),
            (self.plus, '+'),
            (self.alternate && matches!(self.notation, Some('x' | 'X')), '#'),
            (self.zeros, '0'),
        ];
        let flags: String = flags.iter().filter_map(|&(on, flag)| on.then_some(flag)).collect();
        let width = self.width.map(|width| width.to_string());
        format!("%{flags}{}", width.unwrap_or_default())
    }
}
