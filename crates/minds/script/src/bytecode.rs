//! Finds the functions in a chunk that Lua 5.4 has compiled, so that a checkpoint can name one and never holds code.

use std::ops::Range;
use std::sync::Arc;

/// The signature, the version, and the sizes and samples of numbers.
const HEADER: usize = 31;
const INSTRUCTION: usize = 4;

/// One function of a compiled chunk.
pub struct Prototype {
    chunk: Arc<[u8]>,
    /// The chunk's name, which only its outermost function holds.
    name: Range<usize>,
    upvalues: u8,
    body: Range<usize>,
}

impl Prototype {
    /// What dumping a closure of this function gives, and loading makes one from.
    pub fn dump(&self) -> Vec<u8> {
        let chunk = &self.chunk;
        [&chunk[..HEADER], &[self.upvalues], &chunk[self.name.clone()], &chunk[self.body.clone()]].concat()
    }
}

/// All of a chunk's functions, the outermost first.
pub fn prototypes(chunk: Vec<u8>) -> Option<Vec<Prototype>> {
    let mut reader = Reader { chunk: chunk.into(), at: HEADER + 1, found: Vec::new() };
    reader.function(None)?;
    (reader.at == reader.chunk.len()).then_some(reader.found)
}

struct Reader {
    chunk: Arc<[u8]>,
    at: usize,
    found: Vec<Prototype>,
}

impl Reader {
    fn byte(&mut self) -> Option<u8> {
        self.at += 1;
        self.chunk.get(self.at - 1).copied()
    }

    /// Seven bits at a time, highest first. The last byte has its top bit set.
    fn count(&mut self) -> Option<usize> {
        let mut count = 0;
        loop {
            let byte = self.byte()?;
            count = count << 7 | usize::from(byte & 0x7f);
            if byte >= 0x80 {
                return Some(count);
            }
        }
    }

    /// Passes a list of items of one size, and gives its length.
    fn items(&mut self, size: usize) -> Option<usize> {
        let count = self.count()?;
        self.at += count * size;
        Some(count)
    }

    fn text(&mut self) -> Option<()> {
        self.at += self.count()?.saturating_sub(1);
        Some(())
    }

    fn lines(&mut self) -> Option<()> {
        self.count().and(self.count()).map(drop)
    }

    fn each(&mut self, mut read: impl FnMut(&mut Reader) -> Option<()>) -> Option<()> {
        (0..self.count()?).try_for_each(|_| read(self))
    }

    fn constant(&mut self) -> Option<()> {
        match self.byte()? & 0xf {
            3 => self.at += 8,
            4 => self.text()?,
            _ => {}
        }
        Some(())
    }

    /// Lua nests functions less than 200 deep.
    fn function(&mut self, name: Option<&Range<usize>>) -> Option<()> {
        let (start, place) = (self.at, self.found.len());
        self.text()?;
        let (name, body) = (name.cloned().unwrap_or(start..self.at), self.at);
        self.lines()?;
        self.at += 3;
        self.items(INSTRUCTION)?;
        self.each(Reader::constant)?;
        let upvalues = self.items(3)? as u8;
        self.found.push(Prototype { chunk: self.chunk.clone(), name: name.clone(), upvalues, body: body..body });
        self.each(|reader| reader.function(Some(&name)))?;
        self.items(1)?;
        self.each(Reader::lines)?;
        self.each(|reader| reader.text().and(reader.lines()))?;
        self.each(Reader::text)?;
        self.found[place].body.end = self.at;
        Some(())
    }
}
