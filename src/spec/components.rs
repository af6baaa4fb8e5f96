//! Union-find for the connected components of a graph. A component's root is its smallest node.

/// For each node, its parent plus 1, or 0 for a root.
pub(super) struct Components(Vec<u32>);

impl Components {
    pub(super) fn new(nodes: usize) -> Self {
        Self(vec![0; nodes])
    }

    pub(super) fn root(&mut self, mut node: usize) -> usize {
        while let Some(parent) = self.0[node].checked_sub(1) {
            let Some(grandparent) = self.0[parent as usize].checked_sub(1) else { return parent as usize };
            self.0[node] = grandparent + 1;
            node = grandparent as usize;
        }
        node
    }

    /// Returns whether the nodes were in different components.
    pub(super) fn join(&mut self, from: usize, to: usize) -> bool {
        let (from, to) = (self.root(from), self.root(to));
        if from != to {
            self.0[from.max(to)] = from.min(to) as u32 + 1;
        }
        from != to
    }

    /// The smallest node that is not connected to node 0.
    pub(super) fn second_root(&self) -> Option<usize> {
        (1..self.0.len()).find(|&node| self.0[node] == 0)
    }
}
