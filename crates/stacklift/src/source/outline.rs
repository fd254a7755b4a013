//! The package and the top-level classes of a Java source, found without parsing it.
//!
//! javac needs them in advance: they decide where the file must lie and what it must be called. A malformed source
//! gets some outline too, and then javac's own error.

use std::path::PathBuf;

#[derive(Debug, Default, PartialEq)]
pub struct Outline {
    /// The parts of the package's name.
    pub package: Vec<String>,
    /// Empty for a compact source file, whose classes are all members of one that is named after the file.
    pub classes: Vec<TopLevelClass>,
}

#[derive(Debug, PartialEq)]
pub struct TopLevelClass {
    pub name: String,
    /// The offset of its `public` modifier.
    pub public_at: Option<usize>,
}

impl Outline {
    pub fn of(source: &[u8]) -> Outline {
        let mut outline = Outline::default();
        let mut tokens = Tokens { source, position: 0 };
        let (mut depth, mut public_at, mut in_class_header, mut previous) = (0usize, None, false, &b""[..]);
        let text = |token| String::from_utf8_lossy(token).into_owned();
        while let Some(token) = tokens.next() {
            match token {
                b"{" if depth == 0 && !std::mem::take(&mut in_class_header) => return Outline::default(),
                b"{" | b"(" => depth += 1,
                b"}" | b")" => depth = depth.saturating_sub(1),
                _ if depth > 0 || in_class_header || previous == b"." => {}
                b"public" => public_at = Some(tokens.position - token.len()),
                b"package" | b"import" => {
                    let parts = tokens.by_ref().take_while(|part| part != b";").filter(|part| is_word_byte(part[0]));
                    let parts = parts.map(text).collect();
                    if token == b"package" {
                        outline.package = parts;
                    }
                }
                b"class" | b"interface" | b"enum" | b"record" => {
                    if let Some(name) = tokens.next().filter(|name| is_word_byte(name[0])) {
                        outline.classes.push(TopLevelClass { name: text(name), public_at: public_at.take() });
                        in_class_header = true;
                    }
                }
                _ => {}
            }
            previous = token;
        }
        outline
    }

    pub fn package_folder(&self) -> PathBuf {
        self.package.iter().collect()
    }

    pub fn qualify(&self, class: &str) -> String {
        self.package.iter().flat_map(|part| [part, "."]).chain([class]).collect()
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

/// Words and single punctuation marks. Comments and quoted literals are skipped.
struct Tokens<'a> {
    source: &'a [u8],
    position: usize,
}

impl Tokens<'_> {
    fn skip(&mut self, opening: &[u8], closing: &[&[u8]], has_escapes: bool) {
        self.position += opening.len();
        while let Some(rest @ [byte, ..]) = self.source.get(self.position..) {
            if let Some(closing) = closing.iter().find(|closing| rest.starts_with(closing)) {
                self.position += closing.len();
                return;
            }
            self.position += if has_escapes && *byte == b'\\' { 2 } else { 1 };
        }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        loop {
            match self.source.get(self.position..)? {
                [] => return None,
                [b'/', b'/', ..] => self.skip(b"//", &[b"\n", b"\r"], false),
                [b'/', b'*', ..] => self.skip(b"/*", &[b"*/"], false),
                [b'"', b'"', b'"', ..] => self.skip(b"\"\"\"", &[b"\"\"\""], true),
                [quote @ (b'"' | b'\''), ..] => self.skip(&[*quote], &[&[*quote]], true),
                [space, ..] if space.is_ascii_whitespace() => self.position += 1,
                rest => {
                    let length = rest.iter().take_while(|&&byte| is_word_byte(byte)).count().max(1);
                    self.position += length;
                    return Some(&rest[..length]);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_package_and_the_top_level_classes_only() {
        let source = r#"/* class No */ package a . record; import a.record.*; // class No {
            @Tag(value = { No.class }) record First(int x) { char c = '}'; String s = "\"}"; class No {} }
            public sealed interface Café permits No { String t = """
                " } \""" """; }
            @interface Third {};"#;
        let outline = Outline::of(source.as_bytes());
        assert_eq!((outline.qualify("First"), outline.package_folder()), ("a.record.First".into(), "a/record".into()));
        let classes: Vec<_> = outline.classes.iter().map(|class| (class.name.as_str(), class.public_at)).collect();
        assert_eq!(classes, [("First", None), ("Café", source.find("public")), ("Third", None)]);
    }

    #[test]
    fn a_compact_source_file_declares_no_top_level_class() {
        assert_eq!(Outline::of(b"public record Point(int x) {} void main() {}"), Outline::default());
    }

    #[test]
    fn a_source_that_ends_anywhere_has_an_outline() {
        let source = br#"package p; /* a */ class A { String s = "\""; } // b"#;
        assert!((0..source.len()).all(|end| Outline::of(&source[..end]).classes.len() <= 1));
    }
}
