# As in common/kafka/topics.c. tests/integration/test_scaling.c compares the two.
sanad.commands.billing: {durable: true, retention: '2592000000', largest: '4194304'}
sanad.commands.payment: {durable: true, retention: '2592000000', largest: '4194304'}
sanad.provider.notices: {durable: true, retention: '2592000000', largest: '4194304'}
sanad.replies: {durable: false, retention: '2592000000', largest: '4194304'}
sanad.notifications.sms: {durable: true, retention: '604800000', largest: '4194304'}
sanad.notifications.sms.status: {durable: true, retention: '604800000', largest: '4194304'}
sanad.events: {durable: true, retention: '604800000', largest: '4194304'}
sanad.dead-letters: {durable: true, retention: '-1', largest: '4194304'}
