"""The classes of word that English sentences depend on, each with the meanings in WordNet that define it."""

from enum import IntEnum, auto


class As(IntEnum):
    """What a word can stand for. Its number is its bit in the table."""

    PERSON = 0
    INDIVIDUAL = auto()
    """A person in a role that no firm or team has."""
    RELATIVE = auto()
    ORGANISATION = auto()
    SITE = auto()
    """A building, or grounds."""
    AREA = auto()
    TERRAIN = auto()
    STREAM = auto()
    TOWN = auto()
    DISTRICT = auto()
    STATE = auto()
    COUNTRY = auto()
    SEAT = auto()
    """Where a land or a firm is run from."""
    SOMEWHERE = auto()
    """A place of any size."""
    POSITION = auto()
    """What tells where a thing stands."""
    AWARD = auto()
    CONTEST = auto()
    OCCASION = auto()
    PERIOD = auto()
    KIND = auto()
    RANK = auto()
    """A level of a classification."""
    VARIANT = auto()
    BRANCH = auto()
    """One of the many that a whole has."""
    COMPONENT = auto()
    QUALITY = auto()
    CALLING = auto()
    OF_PERSONS = auto()
    OF_THINGS = auto()
    """What only a person has, and what none has."""
    CREATURE = auto()
    MATTER = auto()
    MACHINE = auto()
    PRODUCT = auto()
    NAME = auto()
    SAYING = auto()
    LANGUAGE = auto()
    MAKING = auto()
    """A verb for what is done to a thing once, or a noun made from one: "build", "builder"."""
    KEEPING = auto()
    """The same for what goes on: "own", "owner"."""
    FOUNDING = auto()
    """A verb for what is past once a record has its date, as a release or an opening need not be."""
    SPOUSE = auto()
    MENTOR = auto()
    """Who teaches or employs a person, or where."""
    CITIZENSHIP = auto()
    COMBAT = auto()
    SORT = auto()
    """A kind that a thing is one of, which a genre need not be."""
    BOUND = auto()
    """Where a stretch of time begins or ends."""
    CRAFT = auto()
    """The part of a work that one person makes."""
    PREMISES = auto()
    FELLOWSHIP = auto()
    """A body that persons join."""
    HOME = auto()
    ORIGIN = auto()
    MATERIAL = auto()
    INSTRUMENT = auto()
    """A musical one."""
    COMMONPLACE = auto()
    """What has no name of its own: an illness, a game, a field of study."""
    MONEY = auto()
    AMOUNT = auto()
    CODE = auto()
    """What a number counts or measures, and what it only identifies."""
    WITH_ARTICLE = auto()
    """The names that end in it have "the". The definitions show it of more words, and deny it of some."""

    # These are counted in WordNet's definitions and examples, or in its names.
    MASS = auto()
    """A noun that mostly stands in the singular with no article."""
    COUNTED = auto()
    """One that mostly stands in the plural where it has no article."""
    WITHOUT_ARTICLE = auto()
    DEED = auto()
    """A noun for what its verb does: "approval"."""
    VERB = auto()
    """A noun that is more often a transitive verb."""
    ACTIVE = auto()
    """A verb for what a subject does by itself: "expire"."""
    INTRANSITIVE = auto()
    """One that mostly has no object."""
    INITIALS = auto()
    """A word that is only ever written in capitals."""
    GIVEN_NAME = auto()
    SURNAME = auto()


NAMED = (As.ORGANISATION, As.SITE, As.AREA, As.TERRAIN, As.AWARD, As.CONTEST, As.OCCASION)
"""The things whose names end in a noun that says what they are."""

SURE_BY_VALUE = frozenset([As.RANK, As.PREMISES, As.BOUND])
"""The classes that even a word's rarest meaning makes possible, since a value has to bear them out."""

MEANINGS = {
    As.PERSON: "person.n.1",
    As.INDIVIDUAL: """leader.n.1 creator.n.2 communicator.n.1 entertainer.n.1 professional.n.1 relative.n.1
        juvenile.n.1 official.n.1 editor.n.1 -employer.n.1 -maker.n.1 -developer.n.1""",
    As.RELATIVE: "relative.n.1 parent.n.1",
    As.ORGANISATION: """organization.n.1 body.n.2 assembly.n.4 movement.n.4 dynasty.n.1 =group.n.1
        republic.n.2""",
    As.SITE: "structure.n.1 facility.n.1 tract.n.1 educational_institution.n.1 =institute.n.1 -area.n.5",
    As.AREA: "region.n.1 region.n.3 island.n.1 peninsula.n.1 valley.n.1 -tract.n.1",
    As.TERRAIN: "body_of_water.n.1 geological_formation.n.1 road.n.1",
    As.STREAM: "=river.n.1",
    As.TOWN: "=municipality.n.1 =town.n.1 =city.n.1 village.n.2 =commune.n.1",
    As.DISTRICT: "=district.n.1 =county.n.1 =borough.n.1 =canton.n.2 =prefecture.n.1 =township.n.1",
    As.STATE: "state.n.1",
    As.COUNTRY: "=country.n.2 =country.n.1",
    As.SEAT: "seat.n.5",
    As.SOMEWHERE: "=location.n.1 =topographic_point.n.1 =region.n.1 =vicinity.n.1 =venue.n.1",
    As.POSITION: "=location.n.1 =address.n.2 zip_code.n.1 angular_position.n.1 angular_distance.n.1",
    As.AWARD: "award.n.2 prize.n.1",
    As.CONTEST: "military_action.n.1 contest.n.1 operation.n.5 expedition.n.2 election.n.1",
    As.OCCASION: "social_event.n.1 meeting.n.1 festival.n.1",
    As.PERIOD: "time_period.n.1 -calendar_day.n.1",
    As.KIND: "category.n.2 =class.n.1 =expressive_style.n.1 -brand.n.2 -version.n.2",
    As.RANK: "taxonomic_group.n.1 =class.n.1 -form.n.9 -type.n.3 -variety.n.3",
    As.VARIANT: "=version.n.2 =variation.n.1",
    As.BRANCH: "=member.n.1 affiliate.n.2 subsidiary_company.n.1 branch.n.5 =tenant.n.1",
    As.COMPONENT: "=component.n.3 ingredient.n.1",
    As.QUALITY: "=color.n.1 =texture.n.1 =shape.n.1 =relish.n.3 =temperature.n.1 =status.n.1 =condition.n.1",
    As.CALLING: "occupation.n.1 sport.n.1 discipline.n.1 industry.n.1",
    As.OF_PERSONS: "nationality.n.2 legal_status.n.1 =occupation.n.1 =profession.n.2 spouse.n.1",
    As.OF_THINGS: """=length.n.1 =width.n.1 area.n.6 volume.n.1 =population.n.1 monetary_value.n.1
        =currency.n.1 seat.n.5 headquarters.n.1 ingredient.n.1 =material.n.1 angular_position.n.1
        =location.n.1 zip_code.n.1 architect.n.1 =maker.n.1 =manufacturer.n.1 builder.n.3 developer.n.1
        inventor.n.1 =founder.n.2 =writer.n.1 composer.n.1 illustrator.n.1 =owner.n.2 =operator.n.2
        =supplier.n.1 =distributor.n.1 =venue.n.1 =organizer.n.1 =dose.n.1 =sequel.n.2 =mayor.n.1
        subsidiary_company.n.1 branch.n.5 =tenant.n.1""",
    As.CREATURE: "animal.n.1",
    As.MATTER: "matter.n.3 molecule.n.1",
    As.MACHINE: "conveyance.n.3 device.n.1 equipment.n.1 weaponry.n.1",
    As.PRODUCT: "commodity.n.1 creation.n.2 publication.n.1 literary_composition.n.1 software.n.1",
    As.SAYING: "saying.n.1 quotation.n.2",
    As.LANGUAGE: "=language.n.1",
    As.NAME: "name.n.1",
    As.MENTOR: "educational_institution.n.1 educator.n.1 trainer.n.1 =adviser.n.1 =employer.n.1",
    As.SPOUSE: "=spouse.n.1 =wife.n.1 =husband.n.1",
    As.CITIZENSHIP: "=citizenship.n.1 =nationality.n.2",
    As.COMBAT: "battle.n.1 war.n.1",
    As.SORT: "=kind.n.1 =type.n.1 =class.n.1",
    As.BOUND: "=start.n.1 =start.n.2 =end.n.2 =end.n.3",
    As.CRAFT: "photography.n.1 =music.n.1 script.n.1 =lyric.n.1 =artwork.n.1 =choreography.n.1",
    As.PREMISES: "structure.n.1 facility.n.1 tract.n.1 place_of_business.n.1 =land.n.2",
    As.FELLOWSHIP: "party.n.1 association.n.1 union.n.1 team.n.1 musical_organization.n.1 -league.n.1",
    As.HOME: "=residence.n.1 =domicile.n.1",
    As.ORIGIN: "=origin.n.1 =provenance.n.1",
    As.MATERIAL: "=material.n.1 =fabric.n.1",
    As.INSTRUMENT: "musical_instrument.n.1",
    As.COMMONPLACE: """ill_health.n.1 symptom.n.1 disorder.n.1 sport.n.1 game.n.1 discipline.n.1
        music_genre.n.1 commerce.n.1 land.n.2 plastic.n.1 body_part.n.1 physiological_state.n.1""",
    As.MONEY: "assets.n.1 liabilities.n.1 cost.n.1 =asset.n.1 =sale.n.1",
    As.AMOUNT: "possession.n.2 magnitude.n.1 measure.n.2 population.n.1 attendance.n.3 -time_period.n.1",
    As.CODE: "signal.n.1 coding_system.n.1 identification.n.2 name.n.1",
    As.WITH_ARTICLE: """organization.n.1 assembly.n.4 dynasty.n.1 award.n.2 prize.n.1 contest.n.1
        depository.n.1 memorial.n.3 hotel.n.1 theater.n.1 observatory.n.1 =region.n.1 =area.n.1
        -enterprise.n.2 -company.n.1 -club.n.2 -club.n.1 -educational_institution.n.1 -political_unit.n.1
        -family.n.1""",
    As.MAKING: "creator.n.2 make.v.3 open.v.2 start.v.6 complete.v.1 win.v.1 publish.v.2 record.v.2 edit.v.1",
    As.FOUNDING: "=establish.v.2 =discover.v.3 =invent.v.1 =form.v.1 =create.v.2",
    As.KEEPING: """control.v.1 own.v.1 supply.v.1 distribute.v.1 sponsor.v.1 hire.v.1 supplier.n.1 train.v.1
        maintain.v.2 coach.v.1 advise.v.1 represent.v.4""",
}
"""Each takes in all that is a kind of it, unless it has "=". What is a kind of one with "-" is left out."""
