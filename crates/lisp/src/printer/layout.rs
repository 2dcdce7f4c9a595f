//! Text with places where a line may break, and the choice among them that SBCL's pretty printer makes.

use std::fmt::Write;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mark {
    /// The start of a logical block, after its prefix.
    Begin,
    End,
    /// Breaks if its block does not fit on one line.
    Linear,
    /// Breaks if what follows, up to the next mark of its block, does not fit.
    Fill,
    /// Breaks as `Linear` does, but only in a block that starts near the margin.
    Miser,
    Mandatory,
    /// Sets the indentation of the block, from its start or from here.
    Indent(i32),
    IndentHere(i32),
    /// A line break that is part of the text.
    Literal,
}

#[derive(Default)]
pub(crate) struct Layout {
    pub text: String,
    /// Each mark, at its offset in `text`.
    marks: Vec<(usize, Mark)>,
}

/// A block that does not fit on one line.
#[derive(Clone, Copy, Default)]
struct Block {
    start: usize,
    indent: usize,
    /// The line on which its latest section started.
    line: usize,
}

/// The column after writing `text` from `column`.
pub(crate) fn column_after(column: usize, text: &str) -> usize {
    text.rsplit_once('\n').map_or_else(|| column + text.chars().count(), |(_, line)| line.chars().count())
}

impl Layout {
    pub fn mark(&mut self, mark: Mark) {
        self.marks.push((self.text.len(), mark));
    }

    pub fn bytes(&self) -> usize {
        self.text.len() + self.marks.len() * 64
    }

    pub fn append(&mut self, other: Layout) {
        self.marks.extend(other.marks.into_iter().map(|(at, mark)| (self.text.len() + at, mark)));
        self.text.push_str(&other.text);
    }

    /// Removes and gives the text from `start` on, without its marks.
    pub fn split_off(&mut self, start: usize) -> String {
        self.marks.truncate(self.marks.partition_point(|(at, _)| *at <= start));
        self.text.split_off(start)
    }

    /// For each mark, the column at which its section would end if all were one line; nothing if it cannot be.
    fn section_ends(&self, places: &[usize], total: usize) -> Vec<Option<usize>> {
        let (mut ends, mut open, mut depth) = (vec![Some(total); self.marks.len()], Vec::new(), 0usize);
        for (index, (_, mark)) in self.marks.iter().enumerate() {
            match mark {
                Mark::Begin => {
                    open.push((index, depth));
                    depth += 1;
                }
                Mark::End => depth = depth.saturating_sub(1),
                Mark::Indent(_) | Mark::IndentHere(_) => {}
                _ => {
                    while let Some((start, _)) = open.pop_if(|(_, level)| *level >= depth) {
                        ends[start] = Some(places[index]);
                    }
                    if matches!(mark, Mark::Mandatory | Mark::Literal) {
                        open.drain(..).for_each(|(start, _)| ends[start] = None);
                    }
                    open.push((index, depth));
                }
            }
        }
        ends
    }

    /// The text with its lines broken, when it starts at `column`. A block that starts from `miser` on is cramped.
    pub fn render(mut self, mut column: usize, margin: usize, miser: usize) -> String {
        if self.marks.is_empty() {
            return self.text;
        }
        self.marks.extend(self.text.match_indices('\n').map(|(at, _)| (at, Mark::Literal)));
        self.marks.sort_by_key(|(at, _)| *at);
        let (mut width, mut done) = (0, 0);
        let mut place = |at: usize| {
            width += self.text[std::mem::replace(&mut done, at)..at].chars().count();
            width
        };
        let places: Vec<usize> = self.marks.iter().map(|(at, _)| place(*at)).collect();
        let ends = self.section_ends(&places, place(self.text.len()));
        let (mut out, mut done, mut line) = (String::with_capacity(self.text.len()), 0, 0);
        let (mut block, mut outer, mut fitting) = (Block::default(), Vec::new(), 0);
        for (index, (at, mark)) in self.marks.iter().enumerate() {
            let text = &self.text[std::mem::replace(&mut done, *at)..*at];
            out.push_str(text);
            column = column_after(column, text);
            let (fits, cramped) =
                (ends[index].is_some_and(|end| column + end - places[index] <= margin), block.start >= miser);
            match *mark {
                Mark::Begin if fits || fitting > 0 => fitting += 1,
                Mark::End if fitting > 0 => fitting -= 1,
                _ if fitting > 0 => {}
                Mark::Begin => outer.push(std::mem::replace(&mut block, Block { start: column, indent: column, line })),
                Mark::End => block = outer.pop().unwrap_or_default(),
                Mark::Literal => line += 1,
                Mark::Indent(_) | Mark::IndentHere(_) if cramped => {}
                Mark::Indent(by) => block.indent = block.start.saturating_add_signed(by as isize),
                Mark::IndentHere(by) => block.indent = column.saturating_add_signed(by as isize),
                Mark::Miser if !cramped => {}
                Mark::Fill if !cramped && line == block.line && fits => {}
                _ => {
                    // Deep data must not take memory without bound for its indentation alone.
                    column = if out.len() < 1 << 26 { block.indent.min(1 << 12) } else { 0 };
                    out.truncate(out.trim_end_matches(' ').len());
                    _ = write!(out, "\n{:column$}", "");
                    line += 1;
                    block.line = line;
                }
            }
        }
        out + &self.text[done..]
    }
}
