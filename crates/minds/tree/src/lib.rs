//! Behaviour trees in the XML of BehaviorTree.CPP.
