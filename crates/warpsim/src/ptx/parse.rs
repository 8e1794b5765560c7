//! PTX's grammar. Every token takes the space and comments after it. No rule is recursive, so no
//! input can overflow the stack.

use winnow::ascii::{digit1, float, hex_digit1, multispace1, till_line_ending};
use winnow::combinator::{
    alt, cut_err, delimited, fail, not, opt, peek, preceded, repeat, separated, terminated,
};
use winnow::error::{ContextError, ErrMode};
use winnow::prelude::*;
use winnow::token::{one_of, take, take_till, take_until, take_while};

use super::{File, Function, Instruction, Location, Operand, Space, Statement, Type, Variable};

/// Looking a name up takes a step for each open brace. Compilers nest two or three.
const MAX_NESTING: u32 = 64;

/// Parses a module. The error is the text from the place where it stops making sense.
pub fn parse(text: &str) -> Result<File<'_>, &str> {
    let mut file = File::default();
    let mut input = text;
    let header =
        (space, keyword("version"), token((digit1, '.', digit1)), keyword("target"), commas(name));
    header.void().parse_next(&mut input).map_err(|_| input)?;
    while !input.is_empty() {
        item(&mut input, &mut file).map_err(|_| input)?;
    }
    Ok(file)
}

fn item<'a>(input: &mut &'a str, file: &mut File<'a>) -> ModalResult<()> {
    let start = *input;
    match directive(input)? {
        "address_size" => _ = token("64").parse_next(input)?,
        "visible" | "extern" | "weak" | "common" => {}
        "pragma" => _ = (commas(string), symbol(';')).parse_next(input)?,
        "section" => _ = (take_until(0.., '}'), symbol('}')).parse_next(input)?,
        "file" => {
            file.paths.push((small, string).parse_next(input)?);
            opt((symbol(','), commas(integer))).parse_next(input)?;
        }
        kind @ ("entry" | "func") => file.functions.push(function(input, kind == "entry")?),
        _ => {
            *input = start;
            file.variables.extend(declaration(input)?);
        }
    }
    Ok(())
}

fn function<'a>(input: &mut &'a str, is_kernel: bool) -> ModalResult<Function<'a>> {
    let results = parameters(input)?;
    let name = name(input)?;
    let parameters = parameters(input)?;
    let mut attributes = Vec::new();
    while let Some(attribute) = opt(directive).parse_next(input)? {
        if attribute == "pragma" {
            (commas(string), symbol(';')).parse_next(input)?;
        } else {
            attributes.push((attribute, opt(commas(small)).parse_next(input)?.unwrap_or_default()));
        }
    }
    let body = alt((symbol(';').value(None), body.map(Some))).parse_next(input)?;
    Ok(Function { name, is_kernel, results, parameters, attributes, body })
}

fn parameters<'a>(input: &mut &'a str) -> ModalResult<Vec<Variable<'a>>> {
    let parameter = |input: &mut &'a str| declarator(&variable_kind(input)?, input);
    let list = preceded(symbol('('), cut_err(terminated(opt(commas(parameter)), symbol(')'))));
    Ok(opt(list).parse_next(input)?.flatten().unwrap_or_default())
}

fn body<'a>(input: &mut &'a str) -> ModalResult<Vec<Statement<'a>>> {
    symbol('{').parse_next(input)?;
    let (mut statements, mut depth) = (Vec::new(), 0);
    loop {
        let statement = cut_err(statement).parse_next(input)?;
        match statement {
            Statement::OpenScope if depth == MAX_NESTING => return cut_err(fail).parse_next(input),
            Statement::OpenScope => depth += 1,
            Statement::CloseScope if depth == 0 => return Ok(statements),
            Statement::CloseScope => depth -= 1,
            _ => {}
        }
        statements.push(statement);
    }
}

fn statement<'a>(input: &mut &'a str) -> ModalResult<Statement<'a>> {
    let hint = (
        alt((keyword("pragma"), keyword("callprototype"), keyword("calltargets"))),
        take_until(0.., ';'),
        symbol(';'),
    );
    alt((
        instruction.map(Statement::Instruction),
        preceded(keyword("loc"), cut_err(locate)),
        symbol('{').value(Statement::OpenScope),
        symbol('}').value(Statement::CloseScope),
        label,
        hint.value(Statement::Hint),
        declaration.map(Statement::Declare),
    ))
    .parse_next(input)
}

fn label<'a>(input: &mut &'a str) -> ModalResult<Statement<'a>> {
    let label = terminated(name, symbol(':')).parse_next(input)?;
    let targets =
        opt(delimited(keyword("branchtargets"), commas(name), symbol(';'))).parse_next(input)?;
    Ok(targets.map_or(Statement::Label(label), |targets| Statement::BranchTargets(label, targets)))
}

fn locate<'a>(input: &mut &'a str) -> ModalResult<Statement<'a>> {
    let location =
        |input: &mut &'a str| -> ModalResult<Location> { (small, small, small).parse_next(input) };
    let caller = preceded((symbol(','), name, name, offset, symbol(','), name), location);
    (location, opt(caller))
        .map(|(at, inlined_at)| Statement::Locate { at, inlined_at })
        .parse_next(input)
}

fn instruction<'a>(input: &mut &'a str) -> ModalResult<Instruction<'a>> {
    let guard = opt(preceded(symbol('@'), cut_err(scalar)));
    let operands = opt(commas(operand)).map(Option::unwrap_or_default);
    let whole =
        (guard, terminated(name, not(':')), cut_err(terminated(operands, ';'))).with_taken();
    token(whole)
        .map(|((guard, opcode, operands), text)| Instruction { guard, opcode, operands, text })
        .parse_next(input)
}

fn operand<'a>(input: &mut &'a str) -> ModalResult<Operand<'a>> {
    let address = alt((
        (name, offset).map(|(base, offset)| (Some(base), offset)),
        integer.map(|at| (None, at as i64)),
    ));
    // Of a texture, whose instructions are read only to be refused by name.
    let coordinates = opt((symbol(','), take_till(0.., [']', ';'])));
    let list = || opt(commas(scalar)).map(|items| Operand::List(items.unwrap_or_default()));
    alt((
        scalar,
        delimited(symbol('['), address, (coordinates, symbol(']')))
            .map(|(base, offset)| Operand::Address(base, offset)),
        delimited(symbol('{'), list(), symbol('}')),
        delimited(symbol('('), list(), symbol(')')),
    ))
    .parse_next(input)
}

fn scalar<'a>(input: &mut &'a str) -> ModalResult<Operand<'a>> {
    if let Some(first) = opt(name).parse_next(input)? {
        let pair = preceded(symbol('|'), name).map(|second| Operand::Pair(first, second));
        return alt((pair, offset.map(|offset| Operand::Name(first, offset)))).parse_next(input);
    }
    let hex = |digits: usize| token(take(digits)).try_map(|digits| u64::from_str_radix(digits, 16));
    alt((
        preceded(symbol('!'), name).map(Operand::Not),
        preceded(alt(("0f", "0F")), hex(8)).map(|bits| Operand::Single(bits as u32)),
        preceded(alt(("0d", "0D")), hex(16)).map(|bits| Operand::Double(f64::from_bits(bits))),
        preceded(peek((opt('-'), digit1, one_of(['.', 'e', 'E']))), token(float))
            .map(Operand::Double),
        integer.map(Operand::Integer),
    ))
    .parse_next(input)
}

fn declaration<'a>(input: &mut &'a str) -> ModalResult<Vec<Variable<'a>>> {
    let kind = variable_kind(input)?;
    cut_err(terminated(commas(|input: &mut &'a str| declarator(&kind, input)), symbol(';')))
        .parse_next(input)
}

/// The directives before a variable's name, as a variable without one.
fn variable_kind<'a>(input: &mut &'a str) -> ModalResult<Variable<'a>> {
    let space = directive.verify_map(Space::named).parse_next(input)?;
    opt((keyword("attribute"), symbol('('), keyword("managed"), symbol(')'))).parse_next(input)?;
    let alignment = || {
        opt(preceded(
            keyword("align"),
            integer.verify(|align| align.is_power_of_two() && *align <= 1 << 16),
        ))
    };
    let vector = opt(alt((keyword("v2").value(2), keyword("v4").value(4))));
    let (align, vector, ty) =
        cut_err((alignment(), vector, directive.verify_map(Type::named))).parse_next(input)?;
    // What a pointer parameter points at.
    opt((keyword("ptr"), opt(directive.verify_map(Space::named)), alignment()))
        .parse_next(input)?;
    let elements = vector.unwrap_or(1);
    let align = align.unwrap_or(elements * u64::from(ty.bytes()));
    Ok(Variable {
        name: "",
        space,
        ty,
        align,
        elements: Some(elements),
        family: None,
        initial: Vec::new(),
    })
}

fn declarator<'a>(kind: &Variable<'a>, input: &mut &'a str) -> ModalResult<Variable<'a>> {
    let mut variable = Variable { name: name(input)?, ..kind.clone() };
    variable.family = opt(delimited(symbol('<'), integer, symbol('>'))).parse_next(input)?;
    while let Some(length) =
        opt(delimited(symbol('['), opt(integer), symbol(']'))).parse_next(input)?
    {
        variable.elements =
            variable.elements.zip(length).map(|(outer, inner)| outer.saturating_mul(inner));
    }
    if opt(symbol('=')).parse_next(input)?.is_some() {
        // The braces of an initialiser only repeat the array's shape.
        let braces = |brace| repeat::<_, _, (), _, _>(0.., symbol(brace));
        variable.initial =
            commas(delimited(braces('{'), initial_value, braces('}'))).parse_next(input)?;
    }
    Ok(variable)
}

fn initial_value<'a>(input: &mut &'a str) -> ModalResult<Operand<'a>> {
    let address =
        || (alt((delimited((token("generic"), symbol('(')), name, symbol(')')), name)), offset);
    alt((
        (integer, delimited(symbol('('), address(), symbol(')')))
            .map(|(mask, (name, at))| Operand::Byte(mask, name, at)),
        address().map(|(name, offset)| Operand::Name(name, offset)),
        scalar,
    ))
    .parse_next(input)
}

/// `+8`, `+-8`, `-8` or nothing.
fn offset(input: &mut &str) -> ModalResult<i64> {
    Ok(opt(preceded(alt((symbol('+'), peek('-'))), integer)).parse_next(input)?.unwrap_or(0) as i64)
}

fn integer(input: &mut &str) -> ModalResult<u64> {
    let negative = opt(symbol('-')).parse_next(input)?.is_some();
    let radix = alt((
        alt(("0x", "0X")).value(16),
        alt(("0b", "0B")).value(2),
        peek('0').value(8),
        peek(digit1).value(10),
    ));
    let magnitude =
        (radix, hex_digit1).try_map(|(radix, digits)| u64::from_str_radix(digits, radix));
    let magnitude = token(terminated(magnitude, opt('U'))).parse_next(input)?;
    Ok(if negative { magnitude.wrapping_neg() } else { magnitude })
}

fn small(input: &mut &str) -> ModalResult<u32> {
    integer.try_map(u32::try_from).parse_next(input)
}

fn string<'a>(input: &mut &'a str) -> ModalResult<&'a str> {
    token(delimited('"', take_till(0.., ['"', '\n']), '"')).parse_next(input)
}

/// An identifier with any dotted words after it: `%r1`, `%tid.x`, `ld.global.L2::128B.f32`.
fn name<'a>(input: &mut &'a str) -> ModalResult<&'a str> {
    let start = one_of(|c: char| c.is_ascii_alphabetic() || matches!(c, '_' | '$' | '%'));
    let rest = repeat::<_, _, (), _, _>(0.., alt((word, ".", "::")));
    token((start, rest).take()).parse_next(input)
}

fn word<'a>(input: &mut &'a str) -> ModalResult<&'a str> {
    take_while(1.., |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '$')).parse_next(input)
}

/// A word after a dot, without the dot.
fn directive<'a>(input: &mut &'a str) -> ModalResult<&'a str> {
    token(preceded('.', word)).parse_next(input)
}

type Failure = ErrMode<ContextError>;

fn keyword<'a>(wanted: &'static str) -> impl Parser<&'a str, &'a str, Failure> {
    directive.verify(move |word: &str| word == wanted)
}

fn symbol<'a>(wanted: char) -> impl Parser<&'a str, char, Failure> {
    token(wanted)
}

fn commas<'a, T>(item: impl Parser<&'a str, T, Failure>) -> impl Parser<&'a str, Vec<T>, Failure> {
    separated(1.., item, symbol(','))
}

fn token<'a, T>(parser: impl Parser<&'a str, T, Failure>) -> impl Parser<&'a str, T, Failure> {
    terminated(parser, space)
}

#[inline(never)]
fn space(input: &mut &str) -> ModalResult<()> {
    let comment =
        alt((preceded("//", till_line_ending), delimited("/*", take_until(0.., "*/"), "*/")));
    repeat(0.., alt((multispace1, comment))).parse_next(input)
}
