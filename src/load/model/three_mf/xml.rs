//! The elements of an XML text, one after another. Prefixes of names are left out.

use std::{borrow::Cow, str::FromStr};

use quick_xml::{
    Reader, XmlVersion,
    escape::unescape,
    events::{BytesStart, Event},
};

use crate::load::{
    error::Parsed,
    text::{self, Lines},
};

pub(super) enum Tag<'a> {
    Open(Element<'a>),
    /// With the element's name.
    Close(&'a [u8]),
    /// A piece of what stands between tags.
    Text(&'a str),
}

pub(super) struct Element<'a>(&'a BytesStart<'a>);

/// Gives `each` every tag, and how many bytes are left. An error gets its line.
pub(super) fn read(text: &str, mut each: impl FnMut(Tag, usize) -> Parsed<()>) -> Parsed<()> {
    let text = text.trim_end_matches(text::PADDING);
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut depth = 0;
    loop {
        let event = reader.read_event();
        let position = text.floor_char_boundary(reader.buffer_position() as usize);
        let left = text.len() - position;
        let step = match event {
            Ok(Event::Start(element)) => {
                depth += 1;
                each(Tag::Open(Element(&element)), left)
            }
            Ok(Event::End(element)) => {
                depth -= 1;
                each(Tag::Close(element.local_name().as_ref()), left)
            }
            Ok(Event::Text(piece)) => each(Tag::Text(str::from_utf8(&piece).unwrap_or_default()), left),
            Ok(Event::CData(piece)) => each(Tag::Text(str::from_utf8(&piece).unwrap_or_default()), left),
            Ok(Event::GeneralRef(name)) => {
                let reference = format!("&{};", str::from_utf8(&name).unwrap_or_default());
                each(Tag::Text(unescape(&reference).as_deref().unwrap_or(&reference)), left)
            }
            Ok(Event::Eof) if depth == 0 => return Ok(()),
            Ok(Event::Eof) => Err("it ends within an element, so it may be cut short".into()),
            Ok(_) => Ok(()),
            Err(error) => Err(error.to_string()),
        };
        step.map_err(|cause| format!("line {}: {cause}", Lines::new(&text[..position]).count()))?;
    }
}

impl<'a> Element<'a> {
    pub fn name(&self) -> &'a [u8] {
        self.0.local_name().into_inner()
    }

    pub fn text(&self, key: &str) -> Parsed<Option<Cow<'a, str>>> {
        for attribute in self.0.attributes().with_checks(false) {
            let attribute = attribute.map_err(|error| error.to_string())?;
            if attribute.key.local_name().as_ref() == key.as_bytes() {
                return attribute
                    .normalized_value(XmlVersion::Explicit1_0)
                    .map(Some)
                    .map_err(|error| error.to_string());
            }
        }
        Ok(None)
    }

    pub fn needed_text(&self, key: &str) -> Parsed<Cow<'a, str>> {
        self.text(key)?.ok_or_else(|| self.lacks(key))
    }

    /// A whole number.
    pub fn index(&self, key: &str) -> Parsed<Option<u32>> {
        let parse = |value: Cow<str>| {
            u32::from_str(value.trim()).map_err(|_| format!("{key} is {}, not a whole number", text::quoted(&value)))
        };
        self.text(key)?.map(parse).transpose()
    }

    pub fn needed_index(&self, key: &str) -> Parsed<u32> {
        self.index(key)?.ok_or_else(|| self.lacks(key))
    }

    pub fn needed_number(&self, key: &str) -> Parsed<f64> {
        text::finite(self.needed_text(key)?.trim())
    }

    fn lacks(&self, key: &str) -> String {
        format!("<{}> has no {key}", text::decode(self.name()).text)
    }
}
