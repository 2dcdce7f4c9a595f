//! A map drawn as text, a mark to a cell. Blank lines around it and the indent that all rows share are left out.

use mindwright_core::{Diagnostic, Setting};

pub struct Drawing<'a> {
    setting: &'a Setting,
    text: &'a str,
    rows: Vec<&'a str>,
    indent: usize,
    pub width: usize,
}

impl<'a> Drawing<'a> {
    pub fn read(setting: &'a Setting) -> Result<Drawing<'a>, Diagnostic> {
        let text = setting.text()?;
        let rows: Vec<&str> =
            text.trim_end().lines().skip_while(|row| row.trim().is_empty()).map(str::trim_end).collect();
        let indents = rows.iter().filter(|row| !row.is_empty()).map(|row| row.len() - row.trim_ascii_start().len());
        let indent = indents.min().unwrap_or(0);
        let width = rows.iter().map(|row| row.chars().count()).max().unwrap_or(0) - indent;
        Ok(Drawing { setting, text, rows, indent, width })
    }

    pub fn height(&self) -> usize {
        self.rows.len()
    }

    /// Each mark with its column and row. Editors strip spaces at the ends of lines, so a short row ends in spaces.
    pub fn marks(&self) -> impl Iterator<Item = (char, [u32; 2])> {
        self.rows.iter().zip(0..).flat_map(|(row, y)| {
            let marks = row.chars().chain(std::iter::repeat(' ')).skip(self.indent).take(self.width);
            marks.zip(0..).map(move |(mark, x)| (mark, [x, y]))
        })
    }

    /// An error at one mark, if the map stands in the file as it reads; otherwise at the whole map.
    pub fn error(&self, message: String, [x, y]: [u32; 2]) -> Diagnostic {
        let row = self.rows[y as usize];
        let column = row.char_indices().nth(self.indent + x as usize).map_or(0, |(at, _)| at);
        let within = row.as_ptr().addr() - self.text.as_ptr().addr() + column;
        let exact = self.setting.span.as_ref().and_then(|span| {
            let at = span.range.start + span.source.text()[span.range.clone()].find(self.text)? + within;
            Some(span.source.locate(at..at + 1))
        });
        Diagnostic::error(message).at(exact).at(self.setting.locate())
    }
}
