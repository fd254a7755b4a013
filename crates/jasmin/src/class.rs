//! One class: its header, fields and methods.

use classfile::{Access, ClassWriter, FieldType, Version};

use crate::constants::{ONE_SLOT, Words, flags};
use crate::{Class, Dialect, Result, Statement, code};

/// The last version whose code needs no stack map frames.
const DEFAULT_VERSION: Version = Version::of_java(5);
const MAX_INTERFACES: usize = 30_000;

pub fn is_header(statement: &Statement) -> bool {
    matches!(statement.keyword(), ".class" | ".interface")
}

struct Draft<'a> {
    writer: ClassWriter,
    dialect: Dialect<'a>,
    /// Whether the lines of the text itself go into the class file.
    has_own_lines: bool,
    /// The flags of a method that names no visibility.
    implied: Access,
    origins: Vec<Vec<(usize, usize)>>,
    /// The names and descriptors of the members so far.
    declared: std::collections::HashSet<(String, String)>,
    bootstraps: Vec<Vec<u16>>,
}

/// There must be at least one statement.
pub fn assemble(statements: &[Statement], dialect: Dialect) -> Result<Class> {
    let missing = || statements[0].error("a class starts with a line like `.class public Main`");
    let header = statements.iter().find(|statement| is_header(statement)).ok_or_else(missing)?;
    let (name, writer) = start(header, statements, dialect)?;
    let has_own_lines =
        dialect != Dialect::Verbatim && statements.iter().all(|statement| statement.keyword() != ".line");
    let (origins, declared, bootstraps) = Default::default();
    let is_interface = header.keyword() == ".interface" || header.operands().contains(&"interface");
    let implied = if is_interface && dialect != Dialect::Verbatim { Access::PUBLIC } else { Access::empty() };
    let mut draft = Draft { writer, dialect, has_own_lines, implied, origins, declared, bootstraps };
    let (mut rest, mut source) = (statements, None);
    while let Some(statement) = rest.split_off_first() {
        let words = Words { statement, dialect };
        words.make_room(&draft.writer.pool)?;
        match statement.keyword() {
            ".class" | ".interface" | ".super" | ".implements" | ".bytecode" => {}
            ".source" => source = Some(statement.exactly::<1>("Main.java")?[0].trim_matches('"')),
            ".field" => draft.field(words)?,
            ".end" if statement.ends("field") => {}
            ".method" => {
                let end = rest.iter().position(|next| next.ends("method") || next.keyword() == ".method");
                let end = end.filter(|&end| rest[end].ends("method"));
                let end = end.ok_or_else(|| statement.error("the method has no `.end method`"))?;
                draft.method(words, &rest[..end])?;
                rest = &rest[end + 1..];
            }
            ".bootstrap" => draft.bootstrap(words)?,
            ".class-attribute" => {
                let [name, data @ ..] = &statement.operands()[..] else { return Err(statement.usage("Name 0x0001")) };
                let data = words.bytes(&mut draft.writer.pool, data)?;
                draft.writer.attribute(name, &data);
            }
            _ => return Err(code::misplaced(statement, "belongs between `.method` and `.end method`")),
        }
    }
    if let (Dialect::Jasmin { file_name }, true) = (dialect, has_own_lines) {
        source = Some(file_name);
    }
    Ok(Class { name, line: header.line, origins: std::mem::take(&mut draft.origins), bytes: draft.finish(source) })
}

fn start(header: &Statement, statements: &[Statement], dialect: Dialect) -> Result<(String, ClassWriter)> {
    let all = |keyword| statements.iter().filter(move |statement| statement.keyword() == keyword);
    let class = |statement, word| {
        let words = Words { statement, dialect };
        words.make_room(&Default::default()).and_then(|()| words.class(word))
    };
    let named = |statement| class(statement, Statement::exactly::<1>(statement, "java/lang/Object")?[0]);
    let operands = header.operands();
    let (mut access, &[name]) = flags(&operands, 1) else { return Err(header.usage("public Main")) };
    if header.keyword() == ".interface" {
        access |= Access::INTERFACE | Access::ABSTRACT;
    } else if dialect != Dialect::Verbatim && !access.contains(Access::INTERFACE) {
        access |= Access::SUPER;
    }
    let mut version = DEFAULT_VERSION;
    for statement in all(".bytecode") {
        let [number] = statement.exactly("50.0")?;
        let (major, minor) = number.split_once('.').unwrap_or((number, "0"));
        version = Version { major: statement.unsigned(major)?, minor: statement.unsigned(minor)? };
    }
    if let Some(extra) = all(".super").nth(1).or(all(".implements").nth(MAX_INTERFACES)) {
        return Err(extra.error(format_args!("this is one `{}` too many", extra.keyword())));
    }
    let superclass = all(".super").next().map_or(Ok("java/lang/Object".into()), named)?;
    let interfaces = all(".implements").map(named).collect::<Result<Vec<_>>>()?;
    let (name, interfaces) = (class(header, name)?, Vec::from_iter(interfaces.iter().map(String::as_str)));
    let writer = ClassWriter::new(version, access, &name, &superclass, &interfaces);
    Ok((name, writer))
}

impl Draft<'_> {
    fn declare(&mut self, words: Words, name: &str, descriptor: &str) -> Result<()> {
        words.member_name(name)?;
        match self.declared.insert((name.into(), descriptor.into())) || words.is_verbatim() {
            true => Ok(()),
            false => Err(words.statement.error(format_args!("the class already has `{name} {descriptor}`"))),
        }
    }

    fn field(&mut self, words: Words) -> Result<()> {
        let operands = words.statement.operands();
        let (declaration, value) = match &operands[..] {
            [declaration @ .., "=", value] => (declaration, Some(*value)),
            declaration => (declaration, None),
        };
        let (access, &[name, descriptor]) = flags(declaration, 2) else {
            return Err(words.statement.usage("public static count I = 7"));
        };
        words.field_descriptor(descriptor)?;
        self.declare(words, name, descriptor)?;
        let Some(value) = value else {
            self.writer.field(access, name, descriptor);
            return Ok(());
        };
        let declared = FieldType::parse(descriptor).ok().filter(|_| !words.is_verbatim()).map(|ty| [ty.kind()]);
        let value = words.constant(&mut self.writer.pool, value, declared.as_ref().map_or(ONE_SLOT, |kind| kind))?;
        self.writer.constant_field(access, name, descriptor, value);
        Ok(())
    }

    fn method(&mut self, words: Words, body: &[Statement]) -> Result<()> {
        const EXAMPLE: &str = "public static main([Ljava/lang/String;)V";
        let (header, operands) = (words.statement, words.statement.operands());
        let (access, rest) = flags(&operands, if words.is_verbatim() { 2 } else { 1 });
        let access =
            if access.intersects(Access::PRIVATE | Access::PROTECTED) { access } else { access | self.implied };
        let (name, descriptor, []) = words.signature(rest, EXAMPLE)? else { return Err(header.usage(EXAMPLE)) };
        self.declare(words, name, descriptor)?;
        let (throws, body): (Vec<&Statement>, Vec<_>) = body.iter().partition(|next| next.keyword() == ".throws");
        let has_code = match words.is_verbatim() {
            true => !body.is_empty(),
            false => body.iter().any(|next| !next.keyword().starts_with('.') && next.label().is_none()),
        };
        if !words.is_verbatim() && has_code == access.intersects(Access::ABSTRACT | Access::NATIVE) {
            return Err(header.error("a method has instructions if, and only if, it is neither abstract nor native"));
        }
        let mut origins = Ok(Vec::new());
        match has_code {
            true => self.writer.method(access, name, descriptor, |code| {
                origins = code::write(code, &body, self.dialect, self.has_own_lines);
            }),
            false => self.writer.method_without_code(access, name, descriptor),
        }
        self.origins.push(origins?);
        let mut table = vec![throws.len() as u16];
        for statement in throws {
            let words = Words { statement, ..words };
            words.make_room(&self.writer.pool)?;
            table.push(self.writer.pool.class(&words.class(statement.exactly::<1>("java/io/IOException")?[0])?));
        }
        if table.len() > 1 {
            self.writer.method_attribute("Exceptions", &code::big_endian(&table));
        }
        Ok(())
    }

    fn bootstrap(&mut self, words: Words) -> Result<()> {
        let operands = words.statement.operands();
        let constant = |word: &&str| words.constant(&mut self.writer.pool, word, ONE_SLOT);
        let indices = operands.iter().map(constant).collect::<Result<Vec<u16>>>()?;
        let [handle, arguments @ ..] = &indices[..] else { return Err(words.statement.usage("handle:6:Main/f:()V")) };
        self.bootstraps.push([&[*handle, arguments.len() as u16], arguments].concat());
        Ok(())
    }

    fn finish(mut self, source: Option<&str>) -> Vec<u8> {
        if !self.bootstraps.is_empty() {
            let table = [vec![self.bootstraps.len() as u16], self.bootstraps.concat()].concat();
            self.writer.attribute("BootstrapMethods", &code::big_endian(&table));
        }
        if let Some(source) = source {
            let name = self.writer.pool.text(source);
            self.writer.attribute("SourceFile", &name.to_be_bytes());
        }
        self.writer.finish()
    }
}
