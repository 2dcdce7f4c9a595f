//! A model's random numbers: one Mersenne Twister (Matsumoto and Nishimura, 1998), drawn from as the reference does.
//!
//! It is written here because words must come a block at a time, in loops that vectorise: a retrieval draws one for
//! every chunk in memory.

use mindwright_cognition::logistic_noise;
use serde::{Deserialize, Serialize};

const BLOCK: usize = 624;
const REACH: usize = 397;

/// It is saved as its seed and the number of draws, and its state is made at the next draw.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Stream {
    pub seed: u64,
    pub draws: u64,
    /// Empty until it is in step with `draws`.
    #[serde(skip)]
    state: Vec<u32>,
    /// The next word's place in `state`.
    #[serde(skip)]
    next: usize,
}

impl Clone for Stream {
    fn clone(&self) -> Stream {
        Stream { state: self.state.clone(), ..*self }
    }

    fn clone_from(&mut self, other: &Stream) {
        (self.seed, self.draws) = (other.seed, other.draws);
        self.state.clear();
    }
}

fn spread(word: u32, factor: u32) -> u32 {
    (word ^ word >> 30).wrapping_mul(factor)
}

/// Fills `state` from a seed of one word, or else from the key that its two halves make.
fn initialise(state: &mut [u32; BLOCK], seed: u64) {
    let mut word = u32::try_from(seed).unwrap_or(19_650_218);
    for (next, place) in (1..).zip(&mut *state) {
        *place = word;
        word = spread(word, 1_812_433_253).wrapping_add(next);
    }
    if seed > u32::MAX.into() {
        let mut previous = state[0];
        for (step, index) in (1..BLOCK).cycle().take(2 * BLOCK - 1).enumerate() {
            let (factor, added) = match step {
                ..BLOCK => (1_664_525, ((seed >> (step % 2 * 32)) as u32).wrapping_add(step as u32 % 2)),
                _ => (1_566_083_941, (index as u32).wrapping_neg()),
            };
            previous = (state[index] ^ spread(previous, factor)).wrapping_add(added);
            state[index] = previous;
        }
        state[0] = 1 << 31;
    }
}

fn twist(state: &mut [u32; BLOCK]) {
    let mixed =
        |word: u32, next: u32| (word & 1 << 31 | next & u32::MAX >> 1) >> 1 ^ (next & 1).wrapping_neg() & 0x9908_b0df;
    for index in 0..BLOCK - REACH {
        state[index] = state[index + REACH] ^ mixed(state[index], state[index + 1]);
    }
    for index in BLOCK - REACH..BLOCK - 1 {
        state[index] = state[index + REACH - BLOCK] ^ mixed(state[index], state[index + 1]);
    }
    state[BLOCK - 1] = state[REACH - 1] ^ mixed(state[BLOCK - 1], state[0]);
}

#[inline]
fn temper(mut word: u32) -> u32 {
    word ^= word >> 11;
    word ^= word << 7 & 0x9d2c_5680;
    word ^= word << 15 & 0xefc6_0000;
    word ^ word >> 18
}

impl Stream {
    pub fn new(seed: u64, draws: u64) -> Stream {
        Stream { seed, draws, ..Stream::default() }
    }

    /// Makes the block that holds the next word.
    #[cold]
    fn refill(&mut self) {
        let fresh = self.state.is_empty();
        self.state.resize(BLOCK, 0);
        let Some(state) = self.state.first_chunk_mut() else { return };
        if fresh {
            initialise(state, self.seed);
            (0..self.draws / BLOCK as u64).for_each(|_| twist(state));
        }
        twist(state);
        self.next = (self.draws % BLOCK as u64) as usize;
    }

    #[inline]
    pub fn word(&mut self) -> u32 {
        if self.next >= self.state.len() {
            self.refill();
        }
        (self.draws, self.next) = (self.draws + 1, self.next + 1);
        temper(self.state[self.next - 1])
    }

    /// Adds `count` words to `words`.
    pub fn fill(&mut self, words: &mut Vec<u32>, mut count: usize) {
        while count > 0 {
            if self.next >= self.state.len() {
                self.refill();
            }
            let taken = count.min(BLOCK - self.next);
            words.extend(self.state[self.next..][..taken].iter().map(|word| temper(*word)));
            (self.draws, self.next, count) = (self.draws + taken as u64, self.next + taken, count - taken);
        }
    }

    /// `limit` is below 2^32.
    #[inline]
    pub fn below(&mut self, limit: usize) -> usize {
        let word = self.word();
        // The reference multiplies in double precision, which is exact for small limits.
        if limit < 1 << 21 {
            ((limit as u64 * u64::from(word)) >> 32) as usize
        } else {
            (limit as f64 * (f64::from(word) / 4_294_967_296.0)) as usize
        }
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
    #[inline]
    pub fn vary(&mut self, time: i64, parts: Option<f64>) -> i64 {
        parts.filter(|parts| time != 0 && *parts != 0.0).map_or(time, |parts| self.move_time(time, parts))
    }

    fn move_time(&mut self, time: i64, parts: f64) -> i64 {
        let reach = ((time as f64 / parts).round_ties_even() as i64).clamp(0, 1 << 30);
        time - reach + self.below(2 * reach as usize + 1) as i64
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand_mt::Mt;

    #[test]
    fn words_are_those_of_the_standard_generator_however_they_are_drawn() {
        for (seed, mut standard) in [(5489, Mt::new(5489)), (7 << 32 | 9, Mt::new_with_key([9, 7]))] {
            let expected: Vec<u32> = (0..3000).map(|_| standard.next_u32()).collect();
            for skipped in [0, 623, 624, 700] {
                let mut stream = Stream::new(seed, skipped as u64);
                let mut words = vec![stream.word()];
                stream.fill(&mut words, 1500);
                words.extend((0..700).map(|_| stream.word()));
                assert_eq!(words, expected[skipped..][..2201]);
            }
        }
    }
}
