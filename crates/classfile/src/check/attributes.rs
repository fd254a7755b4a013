//! Attributes (JVMS 4.7). One that is unknown, or newer than its class file, is ignored; so is what annotations hold.

use super::{Checker, repeated};
use crate::{Access, Attributes, Code, Constant, Reader, Result};

/// Checks the data of one attribute, all of which it must read.
type Rule<'a> = fn(&Checker<'a>, &mut Reader<'a>) -> Result<()>;

/// An attribute that may occur once: its name, the release of Java that introduced it, and its rule.
type Known<'a> = (&'static str, u16, Rule<'a>);

impl<'a> Checker<'a> {
    /// Those that a class, a field, a method and a record component have in common.
    const COMMON: [Known<'a>; 5] = [
        ("Signature", 5, Self::text),
        ("RuntimeVisibleAnnotations", 5, Self::anything),
        ("RuntimeInvisibleAnnotations", 5, Self::anything),
        ("RuntimeVisibleTypeAnnotations", 5, Self::anything),
        ("RuntimeInvisibleTypeAnnotations", 5, Self::anything),
    ];

    fn check_table(&self, attributes: Attributes<'a>, known: &[Known<'a>], common: &[Known<'a>]) -> Result<()> {
        let mut seen = 0_u32;
        for attribute in attributes.iter() {
            let found = self.pool.raw_text(attribute.name)?;
            if !common.is_empty() && matches!(found, b"Synthetic" | b"Deprecated") {
                self.read_all(self.pool.text(attribute.name)?, attribute.data, |_| Ok(()))?;
            }
            let applies = |(name, release, _): &Known| name.as_bytes() == found && self.is_at_least(*release);
            if let Some((number, (name, _, rule))) =
                known.iter().chain(common).enumerate().find(|(_, row)| applies(row))
            {
                self.require(seen & 1 << number == 0, format_args!("Multiple '{name}' attributes"))?;
                seen |= 1 << number;
                self.read_all(name, attribute.data, |data| rule(self, data))?;
            }
        }
        Ok(())
    }

    fn read_all(&self, name: &str, data: &'a [u8], read: impl FnOnce(&mut Reader<'a>) -> Result<()>) -> Result<()> {
        let mut reader = Reader::new(data);
        read(&mut reader)?;
        self.require(reader.rest().is_empty(), format_args!("Wrong {name} attribute length {}", data.len()))
    }

    fn has(&self, name: &'static str, release: u16) -> bool {
        self.is_at_least(release) && self.file.attributes.find(self.pool, name).is_some()
    }

    pub(super) fn check_class_attributes(&self, bootstraps: usize) -> Result<()> {
        let known: [Known; 9] = [
            ("SourceFile", 1, Self::text),
            ("SourceDebugExtension", 1, Self::anything),
            ("InnerClasses", 1, Self::inner_classes),
            ("EnclosingMethod", 5, Self::enclosing_method),
            ("BootstrapMethods", 7, Self::bootstrap_methods),
            ("NestHost", 11, |checker, data| checker.check_class_index(data.u16()?)),
            ("NestMembers", 11, Self::classes),
            ("Record", 16, Self::record),
            ("PermittedSubclasses", 17, Self::classes),
        ];
        self.check_table(self.file.attributes, &known, &Self::COMMON)?;
        let is_both = self.has("NestHost", 11) && self.has("NestMembers", 11);
        self.require(!is_both, "Conflicting NestHost and NestMembers attributes")?;
        let is_sealed_and_final = self.file.access.contains(Access::FINAL) && self.has("PermittedSubclasses", 17);
        self.require(!is_sealed_and_final, "PermittedSubclasses attribute in final class")?;
        if bootstraps > 0 {
            let table = self.file.attributes.find(self.pool, "BootstrapMethods");
            let count = Reader::new(table.ok_or_else(|| self.in_file("Missing BootstrapMethods attribute"))?).u16()?;
            self.require(bootstraps <= count.into(), "Short length on BootstrapMethods")?;
        }
        Ok(())
    }

    pub(super) fn check_field_attributes(&self, attributes: Attributes<'a>, is_static: bool) -> Result<()> {
        let known: [Known; 1] = [("ConstantValue", 1, |_, data| data.u16().map(drop))];
        self.check_table(attributes, &known[..is_static.into()], &Self::COMMON)
    }

    pub(super) fn check_method_attributes(&self, attributes: Attributes<'a>, access: Access, slots: u16) -> Result<()> {
        let known: [Known; 6] = [
            ("Code", 1, Self::anything),
            ("Exceptions", 1, Self::classes),
            ("MethodParameters", 1, |_, data| data.u8().and_then(|count| data.bytes(usize::from(count) * 4)).map(drop)),
            ("AnnotationDefault", 5, Self::anything),
            ("RuntimeVisibleParameterAnnotations", 5, Self::anything),
            ("RuntimeInvisibleParameterAnnotations", 5, Self::anything),
        ];
        self.check_table(attributes, &known, &Self::COMMON)?;
        match (attributes.find(self.pool, "Code"), access.intersects(Access::NATIVE | Access::ABSTRACT)) {
            (Some(code), false) => self.check_code(code, slots),
            (Some(_), true) => Err(self.in_file("Code attribute in native or abstract methods")),
            (None, false) => Err(self.in_file("Absent Code attribute in method that is not native or abstract")),
            (None, true) => Ok(()),
        }
    }

    fn check_code(&self, data: &'a [u8], argument_slots: u16) -> Result<()> {
        const FIXED_BYTES: usize = 10;
        let code = Code::parse(data)?;
        let size = FIXED_BYTES + code.bytes.len() + code.handlers.len() * 8 + code.attributes.bytes().len();
        self.require(size == data.len(), "Code segment has wrong length")?;
        self.require(argument_slots <= code.max_locals, "Arguments can't fit into locals")?;
        let length = code.bytes.len() as u16;
        for handler in &code.handlers {
            self.require(handler.start < handler.end && handler.end <= length, "Illegal exception table range")?;
            self.require(handler.target < length, "Illegal exception table handler")?;
            let is_class = handler.catch_type == 0 || self.check_class_index(handler.catch_type).is_ok();
            self.require(is_class, "Catch type in exception table has bad constant type")?;
        }
        self.check_table(code.attributes, &[("StackMapTable", 6, Self::anything)], &[])?;
        for data in code.attributes.named(self.pool, "LineNumberTable") {
            self.read_all("LineNumberTable", data, |data| {
                self.require(data.table()?.all(|[start, _]| start < length), "Invalid pc in LineNumberTable")
            })?;
        }
        let mut variables = self.check_local_variables(&code, "LocalVariableTable")?;
        if !self.is_at_least(5) {
            return Ok(());
        }
        variables.sort_unstable();
        let generic = self.check_local_variables(&code, "LocalVariableTypeTable")?;
        // HotSpot accepts a table of types that has lost its table of variables.
        let agree = variables.is_empty() || generic.iter().all(|row| variables.binary_search(row).is_ok());
        self.require(agree, "LocalVariableTypeTable entry does not match any LocalVariableTable entry")
    }

    /// Returns the range, the name and the slot of each.
    fn check_local_variables(&self, code: &Code<'a>, table: &'static str) -> Result<Vec<[u16; 4]>> {
        let mut seen = Vec::new();
        let mut check_row = |[start, length, name_index, descriptor, slot]: [u16; 5]| {
            let (first, end) = (usize::from(start), usize::from(start) + usize::from(length));
            self.require(first < code.bytes.len(), format_args!("Invalid pc {start} in {table}"))?;
            self.require(end <= code.bytes.len(), format_args!("Invalid length {length} in {table}"))?;
            let (name, descriptor) = (self.pool.text(name_index)?, self.pool.text(descriptor)?);
            let slots = match table {
                "LocalVariableTable" => self.check_field(name, descriptor)?.kind().slots(),
                _ => self.check_field_name(name).map(|()| 1)?,
            };
            seen.push([start, length, name_index, slot]);
            let fits = slot.checked_add(slots).is_some_and(|end| end <= code.max_locals);
            self.require(fits, format_args!("Invalid index {slot} in {table}"))
        };
        for data in code.attributes.named(self.pool, table) {
            self.read_all(table, data, |data| data.table()?.try_for_each(&mut check_row))?;
        }
        self.require(
            !self.is_at_least(5) || repeated(seen.clone()).is_none(),
            format_args!("Duplicated {table} attribute entry"),
        )?;
        Ok(seen)
    }

    fn anything(&self, data: &mut Reader<'a>) -> Result<()> {
        data.bytes(data.rest().len()).map(drop)
    }

    fn text(&self, data: &mut Reader<'a>) -> Result<()> {
        self.pool.raw_text(data.u16()?).map(drop)
    }

    fn classes(&self, data: &mut Reader<'a>) -> Result<()> {
        data.table()?.try_for_each(|[class]| self.check_class_index(class))
    }

    fn inner_classes(&self, data: &mut Reader<'a>) -> Result<()> {
        let rows: Vec<[u16; 4]> = data.table()?.collect();
        for &[inner, outer, name, access] in &rows {
            self.check_class_index(inner)?;
            if outer != 0 {
                let is_class = !self.pool.class_name(outer)?.starts_with('[');
                self.require(is_class, "Outer class is an array class in InnerClasses attribute")?;
            }
            if name != 0 {
                self.pool.raw_text(name)?;
            }
            self.require(inner != outer, "Class is both outer and inner class")?;
            self.check_class_flags(Access::from_bits_retain(access))?;
        }
        if !self.is_at_least(5) {
            return self.anything(data);
        }
        self.require(repeated(rows).is_none(), "Duplicate entry in InnerClasses attribute")
    }

    fn enclosing_method(&self, data: &mut Reader<'a>) -> Result<()> {
        self.check_class_index(data.u16()?)?;
        match data.u16()? {
            0 => Ok(()),
            method => self.pool.name_and_type(method).map(drop),
        }
    }

    fn bootstrap_methods(&self, data: &mut Reader<'a>) -> Result<()> {
        use Constant::*;
        for _ in 0..data.u16()? {
            let handle = data.u16()?;
            let is_handle = matches!(self.pool.get(handle), Ok(MethodHandle { .. }));
            self.require(is_handle, format_args!("bootstrap_method_index {handle} has bad constant type"))?;
            for [index] in data.table()? {
                let is_loadable = !matches!(
                    self.pool.get(index)?,
                    Utf8(_) | Field { .. } | Method { .. } | NameAndType { .. } | InvokeDynamic { .. }
                );
                self.require(is_loadable, format_args!("argument_index {index} has bad constant type"))?;
            }
        }
        Ok(())
    }

    fn record(&self, data: &mut Reader<'a>) -> Result<()> {
        for _ in 0..data.u16()? {
            self.check_field(self.pool.text(data.u16()?)?, self.pool.text(data.u16()?)?)?;
            self.check_table(Attributes::read(data)?, &Self::COMMON, &[])?;
        }
        Ok(())
    }
}
