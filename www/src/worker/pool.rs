//! The scan workers, lent out in order of asking.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use futures::channel::oneshot;
use gloo::timers::callback::Timeout;
use logpane::api::{Failure, FailureKind};

use super::peer::{Peer, Role};
use super::serve::scope;

/// More would only wait for the browser's reading, and each costs memory.
const MOST_WORKERS: usize = 8;
/// Seconds of silence before a worker is given up. The second try waits longer, in case the job is just slow.
const PATIENCE: [u32; 2] = [8, 120];
const REST_BEFORE_RECYCLING_MILLIS: u32 = 1000;

pub struct Pool {
    size: usize,
    idle: RefCell<Vec<Slot>>,
    queue: RefCell<VecDeque<oneshot::Sender<Lease>>>,
    recycling: RefCell<Option<Timeout>>,
}

struct Slot {
    worker: Result<Rc<Peer>, Failure>,
    bloated: bool,
}

impl Slot {
    fn start() -> Self {
        Self { worker: Peer::start(Role::Scan, PATIENCE[0]), bloated: false }
    }
}

impl Pool {
    pub fn start() -> Rc<Self> {
        let size = (scope().navigator().hardware_concurrency() as usize).clamp(2, MOST_WORKERS);
        let idle = RefCell::new((0..size).map(|_| Slot::start()).collect());
        Rc::new(Self { size, idle, queue: RefCell::default(), recycling: RefCell::default() })
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// Waits for a free worker. If that dies, `work` runs once more on a new one.
    pub async fn with_worker<T>(
        self: &Rc<Self>,
        work: impl AsyncFn(&Peer, &mut Lease) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let (sender, turn) = oneshot::channel();
        self.queue.borrow_mut().push_back(sender);
        self.lend();
        let mut lease = turn.await.map_err(|_| Failure::superseded())?;
        let mut attempt = async |patience| {
            let worker = lease.living_worker()?;
            worker.set_patience(patience);
            work(&worker, &mut lease).await
        };
        match attempt(PATIENCE[0]).await {
            Err(Failure { kind: FailureKind::Crash, .. }) => attempt(PATIENCE[1]).await,
            outcome => outcome,
        }
    }

    fn lend(self: &Rc<Self>) {
        self.queue.borrow_mut().retain(|waiter| !waiter.is_canceled());
        while !self.idle.borrow().is_empty() {
            let Some(waiter) = self.queue.borrow_mut().pop_front() else { return };
            let slot = self.idle.borrow_mut().pop();
            _ = waiter.send(Lease { pool: self.clone(), slot, replace: false });
        }
    }

    /// Replaces the workers that are idle now, once the pool is at rest.
    pub fn recycle_idle(self: &Rc<Self>) {
        self.idle.borrow_mut().iter_mut().for_each(|slot| slot.bloated = true);
        self.recycle_after_rest();
    }

    /// Wasm memory never shrinks, so only a new worker gives it back.
    fn recycle_after_rest(self: &Rc<Self>) {
        let pool = self.clone();
        self.recycling.replace(Some(Timeout::new(REST_BEFORE_RECYCLING_MILLIS, move || {
            pool.idle.borrow_mut().iter_mut().filter(|slot| slot.bloated).for_each(|slot| *slot = Slot::start());
        })));
    }
}

/// The use of one worker, until dropped.
pub struct Lease {
    pool: Rc<Pool>,
    slot: Option<Slot>,
    /// Ends the worker with the lease: the only way to stop work that hears no messages.
    pub replace: bool,
}

impl Lease {
    /// Has the worker replaced once it is idle.
    pub fn mark_bloated(&mut self) {
        self.slot.iter_mut().for_each(|slot| slot.bloated = true);
    }

    fn living_worker(&mut self) -> Result<Rc<Peer>, Failure> {
        self.slot.take_if(|slot| !slot.worker.as_ref().is_ok_and(|worker| worker.is_alive()));
        self.slot.get_or_insert_with(Slot::start).worker.clone()
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let slot = self.slot.take().filter(|_| !self.replace).unwrap_or_else(Slot::start);
        if slot.bloated {
            self.pool.recycle_after_rest();
        }
        self.pool.idle.borrow_mut().push(slot);
        self.pool.lend();
    }
}
