use proptest::prelude::*;

use super::*;
use crate::support::counts::CountsBuilder;

fn sparse(dense: &[Vec<f32>]) -> SparseRows {
    let mut counts = CountsBuilder::with_capacity(0);
    for row in dense {
        let (terms, weights): (Vec<u32>, Vec<f32>) = (0..).zip(row).filter(|&(_, &weight)| weight > 0.0).unzip();
        counts.push_row(terms.into_iter(), &weights);
    }
    SparseRows::unweighted(counts.build(dense[0].len()))
}

#[test]
fn a_term_leads_no_further_than_the_reach_and_the_range() {
    let index = Index::new(10, 1, 2, |_, entries| entries.push(Entry { term: 0, weight: 1.0 }));
    let found = |among, reach| {
        let found = index.search(5, &Query { among, reach, least_product: 0.0, count: 9 }, &mut [0.0; 10]);
        let mut rows: Vec<u32> = found.iter().map(|other| other.row).collect();
        rows.sort_unstable();
        rows
    };
    assert_eq!(found(0..10, 2), [3, 4, 6, 7]);
    assert_eq!(found(2..5, 9), [2, 3, 4]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn short_rows_have_the_neighbours_that_all_pairs_give(
        dense in prop::collection::vec(prop::collection::vec(prop_oneof![3 => Just(0f32), 1 => 0.1f32..9.0], 12), 1..30),
    ) {
        let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(x, y)| x * y).sum::<f32>();
        let found = nearest(&sparse(&dense), 4, &Progress::default()).unwrap();
        for (row, found) in found.iter().enumerate() {
            let own = &dense[row];
            let cosine = |other: usize| dot(own, &dense[other]) / (dot(own, own) * dot(&dense[other], &dense[other])).sqrt();
            let mut best: Vec<f32> = (0..dense.len()).filter(|&other| other != row).map(cosine).filter(|&cosine| cosine > 0.0).collect();
            best.sort_by(|a, b| b.total_cmp(a));
            prop_assert_eq!(found.len(), best.len().min(4));
            for (found, best) in found.iter().zip(best) {
                prop_assert!((found.similarity - best).abs() < 1e-5 && (cosine(found.row as usize) - best).abs() < 1e-5);
            }
        }
    }
}
