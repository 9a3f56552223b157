//! Many short lists in one allocation.

use std::ops::Index;

/// Items, in a list for each of some small numbers.
pub struct Buckets<T> {
    items: Vec<T>,
    /// Where each list begins, and where the last ends.
    firsts: Vec<u32>,
}

impl<T: Copy> Buckets<T> {
    /// Sorts items by their numbers, which are below `count`. Each list is in the reverse of their order.
    pub fn reversed(count: usize, numbered: &[(u32, T)]) -> Self {
        let (mut firsts, mut sum) = (vec![0; count + 1], 0);
        numbered.iter().for_each(|item| firsts[item.0 as usize] += 1);
        for first in &mut firsts {
            sum += *first;
            *first = sum;
        }
        let mut items = numbered.first().map_or(Vec::new(), |any| vec![any.1; numbered.len()]);
        for &(number, item) in numbered {
            firsts[number as usize] -= 1;
            items[firsts[number as usize] as usize] = item;
        }
        Self { items, firsts }
    }
}

impl<T> Index<usize> for Buckets<T> {
    type Output = [T];

    #[inline]
    fn index(&self, number: usize) -> &[T] {
        &self.items[self.firsts[number] as usize..self.firsts[number + 1] as usize]
    }
}
