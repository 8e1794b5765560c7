//! Lets short-lived registers share a slot. PTX gives every value a register of its own, and a
//! block's worth of those would not stay in the host's caches.

use super::graph::Graph;
use crate::ir::{Instruction, Slot};

#[derive(Clone, Copy)]
enum Life {
    Unused,
    /// Set in this block before any use, and not used after this instruction.
    Within {
        block: usize,
        last: usize,
    },
    Long,
}

/// Renumbers the `count` registers of `code` from `first` up, and returns how many there are now.
pub fn pack(code: &mut [Instruction], graph: &Graph, count: usize, first: usize) -> usize {
    let mut lives = vec![Life::Unused; count];
    for (number, block) in graph.blocks.iter().enumerate() {
        for at in block.code.clone() {
            let step = &code[at];
            // A guarded write leaves some lanes their old value, so it is a use as well.
            let uses = step
                .inputs()
                .map(|slot| (slot, false))
                .chain(step.outputs().map(|slot| (slot, step.guard.is_none())));
            for (slot, is_set) in uses {
                lives[slot.index()] = match lives[slot.index()] {
                    Life::Unused if is_set => Life::Within { block: number, last: at },
                    Life::Within { block, .. } if block == number => {
                        Life::Within { block, last: at }
                    }
                    _ => Life::Long,
                };
            }
        }
    }

    let (mut renamed, mut free, mut used) = (vec![None; count], Vec::new(), 0);
    for (at, step) in code.iter_mut().enumerate() {
        let mut ended = Vec::new();
        let slots = step
            .reads
            .iter_mut()
            .chain(step.guard.as_mut().map(|(predicate, _)| predicate))
            .chain(&mut step.writes);
        for slot in slots.filter(|slot| slot.is_register()) {
            let life = lives[slot.index()];
            *slot = *renamed[slot.index()].get_or_insert_with(|| {
                let recycled = if let Life::Long = life { None } else { free.pop() };
                recycled.unwrap_or_else(|| {
                    used += 1;
                    Slot::register(first + used - 1)
                })
            });
            if matches!(life, Life::Within { last, .. } if last == at) && !ended.contains(slot) {
                ended.push(*slot);
            }
        }
        free.append(&mut ended);
    }
    used
}
