//! The scan workers, lent out in order of asking.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use futures::channel::oneshot;
use gloo::timers::callback::Timeout;
use logpane::api::{Failure, FailureKind};

use crate::wire::PageWork;
use crate::wire::peer::{Peer, Role};
use crate::wire::serve::{now, scope};

/// More would only wait for the browser's reading, and each costs memory.
const MOST_WORKERS: usize = 8;
/// With two streams a core, the browser's threads sleep and wake less often, and reading costs less.
const WORKERS_PER_CORE: usize = 2;
/// Seconds of silence before a worker is given up. The second try waits longer, in case the job is just slow.
const PATIENCE: [u32; 2] = [8, 120];
const LONGEST_DRAWING_MILLIS: f64 = 150.0;
const MILLIS_AFTER_INPUT: f64 = 250.0;
const REST_BEFORE_RECYCLING_MILLIS: u32 = 1000;

pub struct Pool {
    cores: usize,
    size: usize,
    /// In the order in which their jobs began.
    lent: RefCell<Vec<Weak<Peer>>>,
    drawing_until: Cell<f64>,
    in_use_until: Cell<f64>,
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
        let cores = (scope().navigator().hardware_concurrency() as usize).max(1);
        let size = (WORKERS_PER_CORE * cores).min(MOST_WORKERS);
        let idle = RefCell::new((0..size).map(|_| Slot::start()).collect());
        Rc::new(Self {
            cores,
            size,
            idle,
            lent: RefCell::default(),
            drawing_until: Cell::new(0.0),
            in_use_until: Cell::new(0.0),
            queue: RefCell::default(),
            recycling: RefCell::default(),
        })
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
            self.note_lent(&worker);
            work(&worker, &mut lease).await
        };
        match attempt(PATIENCE[0]).await {
            Err(Failure { kind: FailureKind::Crash, .. }) => attempt(PATIENCE[1]).await,
            outcome => outcome,
        }
    }

    fn note_lent(&self, worker: &Rc<Peer>) {
        let mut lent = self.lent.borrow_mut();
        lent.retain(|other| other.upgrade().is_some_and(|other| other.is_busy()));
        worker.ask_to_rest(self.rest_for(lent.len()));
        lent.push(Rc::downgrade(worker));
    }

    pub fn give_way(&self, work: PageWork) {
        match work {
            PageWork::AboutToDraw => self.drawing_until.set(now() + LONGEST_DRAWING_MILLIS),
            PageWork::Drawn => self.drawing_until.set(0.0),
            PageWork::Input => self.in_use_until.set(now() + MILLIS_AFTER_INPUT),
        }
        let lent = self.lent.borrow();
        let busy = lent.iter().filter_map(Weak::upgrade).filter(|worker| worker.is_busy());
        busy.enumerate().for_each(|(rank, worker)| worker.ask_to_rest(self.rest_for(rank)));
    }

    /// Leaves the page two cores. The oldest jobs go on, and under input at least one, since that can last.
    fn rest_for(&self, rank: usize) -> f64 {
        let until = match rank {
            _ if rank + 2 < self.cores => 0.0,
            0 => self.drawing_until.get(),
            _ => self.drawing_until.get().max(self.in_use_until.get()),
        };
        until - now()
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
