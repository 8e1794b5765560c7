//! The words for threads that cannot go on: `barrier`, `mask`, `hang` and `panic`.

use super::{Names, counted, draft};
use crate::Report;
use crate::check::fault::{Actor, Fault};
use crate::memory::address::MAX_CALL_DEPTH;

const DEADLOCK: &str = "deadlock: every running thread waits for memory that none of them changes";

pub fn report(names: &Names, actor: Actor, fault: &Fault) -> Report {
    let party = |action| names.party(action, actor);
    let noting = |note: String, report: Report| Report { notes: vec![note], ..report };
    match *fault {
        Fault::SplitBarrier { other, threads: [first, second] } => noting(
            format!(
                "the first has {} waiting, and the second has {second}",
                counted(first.into(), "thread")
            ),
            draft(
                "the threads of a block wait at different barriers",
                [party("waits"), names.party("waits", other)],
                "move `sync_threads()` out of any `if` or loop in which the block's threads part ways",
            ),
        ),
        Fault::ShortBarrier { expected, arrived } => draft(
            format!("a barrier waits for {expected} threads, but only {arrived} arrive"),
            [party("waits")],
            "give the barrier the number of threads that come to it",
        ),
        Fault::NotInOwnMask { mask } => draft(
            format!(
                "lane {} is at a warp operation whose mask, {mask:#010x}, leaves it out",
                actor.thread % 32
            ),
            [party("runs")],
            "the mask must name every lane that takes part",
        ),
        Fault::Unmet { mask, other, other_mask } => {
            let elsewhere = other_mask.map_or("at a barrier".into(), |mask| {
                format!("at a warp operation with mask {mask:#010x}")
            });
            draft(
                format!(
                    "a warp operation with mask {mask:#010x} waits for lane {}, which waits {elsewhere}",
                    other.thread % 32
                ),
                [party("waits"), names.party("waits", other)],
                "move the operation out of the `if`, or take its mask from a ballot of the condition",
            )
        }
        Fault::Deadlock { blocks_waiting: 0 } => draft(
            DEADLOCK,
            [party("spins")],
            "give a lock back on every path; for a flag, check that some thread gets to set it",
        ),
        Fault::Deadlock { blocks_waiting } => noting(
            format!("the GPU is full, so {} cannot start", counted(blocks_waiting, "more block")),
            draft(
                DEADLOCK,
                [party("spins")],
                "a block may wait only for blocks that have started, and some thread must set the flag",
            ),
        ),
        Fault::Endless { budget } => noting(
            format!(
                "for {budget} warp instructions no thread has ended, or written memory that was not written before"
            ),
            draft(
                "a loop does not end",
                [party("loops")],
                "check the loop's condition and its step; if it is only long, raise the simulator's budget",
            ),
        ),
        Fault::Panic { ref message, ref place } => {
            let mut party = party("panics");
            party.place = place.clone().or(party.place);
            draft(
                message,
                [party],
                "work out this thread's values on that line, or print them with `println!`",
            )
        }
        Fault::StackOverflow => draft(
            "the stack overflows",
            [party("calls")],
            format!(
                "check that the recursion ends: the simulator allows {MAX_CALL_DEPTH} calls, and a GPU far fewer by default"
            ),
        ),
        _ => draft(
            "a call or jump goes to an address that is not code",
            [party("jumps")],
            "check the function pointer, or the index",
        ),
    }
}
