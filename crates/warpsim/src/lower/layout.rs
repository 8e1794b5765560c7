//! Puts a function's blocks in the order that makes diverged lanes meet again.
//!
//! A warp always runs its lanes that are furthest behind. If every block comes after all that lead
//! to it, and a loop's blocks stand together and end in one jump back, then lanes that are ahead
//! wait exactly where the others will join them, as on a GPU.

use super::graph::{Graph, targets};
use crate::ir::{Instruction, Op, Pc};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Piece {
    Block(usize),
    /// The jump back to the start of the loop that this block heads.
    LoopEnd(usize),
}

/// Appends `code`, whose targets are block numbers, to `program`.
pub fn append(code: Vec<Instruction>, graph: &Graph, program: &mut Vec<Instruction>) {
    let rank = ranks(graph);
    let pieces = order(graph, &rank);
    let count = graph.blocks.len();
    // Until all is placed, a target is a block's number, or `count` more for the end of its loop.
    let number = |piece| match piece {
        Piece::Block(block) => block,
        Piece::LoopEnd(head) => count + head,
    };
    let way = |from: usize, to: usize| {
        if rank[to] <= rank[from] { Piece::LoopEnd(to) } else { Piece::Block(to) }
    };

    let first = program.len();
    let places: Vec<_> = code.iter().map(|instruction| instruction.place).collect();
    let mut code: Vec<_> = code.into_iter().map(Some).collect();
    let mut starts = vec![0; 2 * count];
    for (at, &piece) in pieces.iter().enumerate() {
        starts[number(piece)] = program.len() as Pc;
        match piece {
            Piece::LoopEnd(head) => {
                let place = places[graph.blocks[head].code.start];
                program.push(Instruction::new(Op::Repeat(head as Pc), &[], &[], place));
            }
            Piece::Block(from) => {
                let block = &graph.blocks[from];
                for mut instruction in code[block.code.clone()].iter_mut().filter_map(Option::take)
                {
                    targets(&mut instruction.op)
                        .iter_mut()
                        .for_each(|to| *to = number(way(from, *to as usize)) as Pc);
                    program.push(instruction);
                }
                if block.falls_through && pieces.get(at + 1) != Some(&way(from, from + 1)) {
                    let jump = Op::Jump(number(way(from, from + 1)) as Pc);
                    program.push(Instruction::new(jump, &[], &[], places[block.code.end - 1]));
                }
            }
        }
    }
    for instruction in &mut program[first..] {
        targets(&mut instruction.op)
            .iter_mut()
            .for_each(|target| *target = starts[*target as usize]);
    }
}

/// Each block's place in reverse postorder, or `None` if nothing leads to it. Only a jump back to
/// the head of a loop goes to a rank that is not higher.
fn ranks(graph: &Graph) -> Vec<Option<usize>> {
    let count = graph.blocks.len();
    let (mut rank, mut visited, mut next_rank) = (vec![None; count], vec![false; count], count);
    let mut path = vec![(0, graph.blocks[0].successors.iter())];
    visited[0] = true;
    while let Some((block, successors)) = path.last_mut() {
        if let Some(&next) = successors.find(|&&next| !visited[next]) {
            visited[next] = true;
            path.push((next, graph.blocks[next].successors.iter()));
        } else {
            next_rank -= 1;
            rank[*block] = Some(next_rank);
            path.pop();
        }
    }
    rank
}

/// Sorts the blocks by the ranks of the loops that they are in, outermost first, then by their own.
fn order(graph: &Graph, rank: &[Option<usize>]) -> Vec<Piece> {
    let mut live: Vec<_> = (0..rank.len()).filter(|&block| rank[block].is_some()).collect();
    live.sort_by_key(|&block| rank[block]);
    let mut loops = vec![Vec::new(); rank.len()];
    let mut pieces = Vec::new();
    for &head in &live {
        let back: Vec<_> = graph.blocks[head]
            .predecessors
            .iter()
            .copied()
            .filter(|&from| rank[from] >= rank[head])
            .collect();
        let key = [&loops[head][..], &[rank[head]]].concat();
        if !back.is_empty() {
            let body =
                graph.reach(&back, |block| &block.predecessors, &|block| rank[block] > rank[head]);
            body.into_iter().for_each(|block| loops[block].push(rank[head]));
            pieces.push(([&key[..], &[Some(usize::MAX)]].concat(), Piece::LoopEnd(head)));
        }
        pieces.push((key, Piece::Block(head)));
    }
    pieces.sort();
    pieces.into_iter().map(|(_, piece)| piece).collect()
}
