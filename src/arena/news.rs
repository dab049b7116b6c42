//! Telling whoever runs a tournament what happens, without flooding them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use crate::sync::lock;

/// How many times one thing is told before only the 10th, the 100th and so on are.
const ALWAYS_TOLD: u64 = 3;

#[derive(Clone)]
pub(crate) struct News {
    tell: Arc<dyn Fn(&str) + Send + Sync>,
    counts: Arc<Mutex<HashMap<String, u64>>>,
}

impl Default for News {
    fn default() -> Self {
        Self::new(|_| {})
    }
}

impl News {
    pub(crate) fn new(tell: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { tell: Arc::new(tell), counts: Arc::default() }
    }

    pub(crate) fn tell(&self, line: &str) {
        (self.tell)(line);
    }

    /// Tells of something that can happen again and again. `topic` names those things, as in `["fouls by", "Ann"]`.
    pub(crate) fn tell_some(&self, topic: [&str; 2], line: String) {
        let topic = topic.join(" ").trim().to_owned();
        let count = *lock(&self.counts).entry(topic.clone()).and_modify(|count| *count += 1).or_insert(1);
        if count < ALWAYS_TOLD {
            self.tell(&line);
        } else if count == ALWAYS_TOLD || count == 10u64.pow(count.ilog10()) {
            let tally = format!("[{count} {topic}; next report at {}]", 10u64.pow(count.ilog10() + 1));
            // The first of several lines introduces the others.
            self.tell(&if line.contains('\n') {
                format!("{tally} {line}")
            } else {
                format!("{line} {tally}")
            });
        }
    }
}
