//! A model's random numbers: one Mersenne Twister, drawn from exactly as the reference does.

use mindwright_cognition::logistic_noise;
use rand_mt::Mt;
use serde::{Deserialize, Serialize};

/// It is saved as its seed and the number of draws, and the generator is made at the next draw.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Stream {
    pub seed: u64,
    pub draws: u64,
    #[serde(skip)]
    generator: Option<Box<Mt>>,
    /// Whether `generator` has made exactly `draws` draws from `seed`.
    #[serde(skip)]
    ready: bool,
}

impl Clone for Stream {
    fn clone(&self) -> Stream {
        Stream { generator: self.generator.clone().filter(|_| self.ready), ..*self }
    }

    fn clone_from(&mut self, other: &Stream) {
        (self.seed, self.draws, self.ready) = (other.seed, other.draws, false);
    }
}

impl Stream {
    pub fn new(seed: u64, draws: u64) -> Stream {
        Stream { seed, draws, generator: None, ready: false }
    }

    #[cold]
    fn prepare(&mut self) {
        let mut generator = match u32::try_from(self.seed) {
            Ok(seed) => Mt::new(seed),
            Err(_) => Mt::new_with_key([self.seed as u32, (self.seed >> 32) as u32]),
        };
        (0..self.draws).for_each(|_| _ = generator.next_u32());
        match &mut self.generator {
            Some(place) => **place = generator,
            None => self.generator = Some(Box::new(generator)),
        }
        self.ready = true;
    }

    #[inline]
    pub fn word(&mut self) -> u32 {
        if !self.ready {
            self.prepare();
        }
        self.draws += 1;
        self.generator.as_mut().map_or(0, |generator| generator.next_u32())
    }

    /// Adds `count` words to `words`.
    pub fn fill(&mut self, words: &mut Vec<u32>, count: usize) {
        if !self.ready {
            self.prepare();
        }
        self.draws += count as u64;
        self.generator.iter_mut().for_each(|generator| words.extend((0..count).map(|_| generator.next_u32())));
    }

    /// `limit` is below 2^32.
    #[inline]
    pub fn below(&mut self, limit: usize) -> usize {
        (limit as f64 * (f64::from(self.word()) / 4_294_967_296.0)) as usize
    }

    #[inline]
    pub fn noise(&mut self, scale: f32) -> f32 {
        logistic_noise(scale, self.word())
    }

    /// Shuffles with one draw for each item. The item drawn last ends up first.
    pub fn permute<T: PartialEq>(&mut self, items: &mut [T]) {
        for left in (1..=items.len()).rev() {
            let drawn = self.below(left);
            let first = items[..drawn].iter().position(|item| *item == items[drawn]).unwrap_or(drawn);
            items[first..left].rotate_left(1);
        }
    }

    /// A time in milliseconds, moved by up to one part in `parts` either way.
    pub fn vary(&mut self, time: i64, parts: Option<f64>) -> i64 {
        let Some(parts) = parts.filter(|parts| time != 0 && *parts != 0.0) else { return time };
        let reach = ((time as f64 / parts).round_ties_even() as i64).clamp(0, 1 << 30);
        time - reach + self.below(2 * reach as usize + 1) as i64
    }
}
