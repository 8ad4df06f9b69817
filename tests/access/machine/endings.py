"""What else ends, in the model, when something is erased, closed or removed."""


def end_grants(run, condition):
    run.world.grants[:] = [grant for grant in run.world.grants if not condition(grant)]


def erase(run, condition):
    gone = {memory for memory in run.world.memories if condition(memory)}
    gone |= {memory for memory in run.world.memories if memory.copy_of in gone}
    run.world.memories[:] = [memory for memory in run.world.memories if memory not in gone]
    end_grants(run, lambda grant: grant.on in gone)


def close(run, context):
    if not context.closed:
        context.closed = True
        end_grants(run, lambda grant: context in (grant.pin, grant.ends_with))
        if context.agent:
            remove(run, context.agent)


def remove(run, agent):
    family = [user for user in run.users if agent in user.lineage()]
    for user in family:
        user.status = "removed"
    end_grants(run, lambda grant: grant.by in family or grant.to in family)
    for place in run.places:
        if place.agent and (place.agent in family or place.owner in family):
            close(run, place)


def delete(run, place):
    for token in run.tokens:
        if token.binding and place in (token.binding, token.binding.project):
            token.until = 0
    erase(run, lambda memory: memory.owner is place.owner and place in (memory.project, memory.context))
    end_grants(run, lambda grant: place in (grant.on, grant.pin))
    (_empty_context if place.is_context else _empty_project)(run, place)
    run.places.remove(place)


def _empty_context(run, context):
    close(run, context)
    for memory in run.world.memories:
        if memory.context is context:
            memory.context, memory.exposure = None, "project" if memory.exposure == "project" else "private"


def _empty_project(run, project):
    for context in [place for place in run.places if place.project is project]:
        if context.owner is project.owner:
            delete(run, context)
        context.project = None
    for memory in run.world.memories:
        if memory.project is project:
            memory.project, memory.exposure = None, "private"
