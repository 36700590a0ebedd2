//! Quotes and comments. Only double quotes count, since apostrophes are common in names; so do the curly ones that
//! phones and word processors put in their place.

/// The quoted text that starts `text`, and what follows it. Inside, `\n` is a line break, and `\"` and `\\` stand for
/// their second character.
pub fn leading(text: &str) -> Option<(String, &str)> {
    let closing = if text.starts_with('“') { '”' } else { '"' };
    let mut chars = text.strip_prefix(['"', '“'])?.chars();
    let mut value = String::new();
    loop {
        match chars.next()? {
            c if c == closing => return Some((value, chars.as_str())),
            '\\' => match chars.next()? {
                'n' => value.push('\n'),
                c @ ('"' | '\\') => value.push(c),
                c => value.extend(['\\', c]),
            },
            c => value.push(c),
        }
    }
}

/// What is inside the quotes if all of `text` is quoted, or else `text` itself.
pub fn unquoted(text: &str) -> String {
    match leading(text.trim()) {
        Some((value, "")) => value,
        _ => text.trim().into(),
    }
}

/// Cuts off a comment: a `#` that starts the line, or that stands alone outside quotes. `#general` is none.
pub fn without_comment(line: &str) -> &str {
    let line = line.trim();
    let (mut rest, mut previous) = (line, ' ');
    while let Some(c) = rest.chars().next() {
        let after = &rest[c.len_utf8()..];
        let alone = previous.is_whitespace() && after.chars().next().is_none_or(char::is_whitespace);
        if c == '#' && (alone || rest.len() == line.len()) {
            return line[..line.len() - rest.len()].trim_end();
        }
        // The quote in `12"` is inches, and opens nothing.
        let quoted = if previous.is_whitespace() || previous == ':' { leading(rest) } else { None };
        (rest, previous) = (quoted.map_or(after, |(_, after)| after), c);
    }
    line
}
